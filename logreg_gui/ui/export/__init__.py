"""Plots as figures, animations and reports."""
