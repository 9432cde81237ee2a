"""The lessons of the Learn menu."""
