"""Reports on slot games."""
