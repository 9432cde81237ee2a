"""Samples, icons and texts. Installed as `logreg_gui.resources`."""
