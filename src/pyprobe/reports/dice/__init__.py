"""Reports of dice and card games."""
