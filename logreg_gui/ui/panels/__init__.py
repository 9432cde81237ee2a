"""The controls and tabs around the canvas."""
