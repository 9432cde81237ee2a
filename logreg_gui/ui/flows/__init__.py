"""Tasks of several steps that involve files, dialogs and background work."""
