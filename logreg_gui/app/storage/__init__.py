"""Keeping a session's work in files, and bringing it back."""
