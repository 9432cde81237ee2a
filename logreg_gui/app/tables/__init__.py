"""Getting a table into a session: from a file, the clipboard or a sample."""
