"""The plots and their layers."""
