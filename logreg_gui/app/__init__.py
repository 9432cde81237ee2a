"""The state of the running program and its threads. Qt, but no widgets."""
