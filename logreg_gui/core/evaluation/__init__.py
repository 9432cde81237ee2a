"""How good a fitted model is, and its answers for new rows."""
