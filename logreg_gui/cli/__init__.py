"""The `logreg` command."""
