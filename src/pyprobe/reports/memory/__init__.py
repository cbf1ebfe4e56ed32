"""Reports on the game of Memory."""
