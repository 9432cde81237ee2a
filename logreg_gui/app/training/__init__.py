"""Training in the window: the runs, the state machine and the worker thread."""
