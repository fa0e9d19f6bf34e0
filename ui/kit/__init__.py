"""The theme and the plain pieces that every screen is made of. It knows nothing of searching."""
