"""What the plots draw, as arrays. No Qt."""
