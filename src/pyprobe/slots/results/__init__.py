"""The parts of an exact analysis: its tables, and the figures of a round with and without a cap."""
