"""Stepping a solver, and the recorded runs that this makes."""
