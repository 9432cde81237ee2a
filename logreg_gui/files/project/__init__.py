"""Project files, which hold all of a session's work."""
