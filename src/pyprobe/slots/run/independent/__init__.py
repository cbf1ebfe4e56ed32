"""A cascade of independent cells, which can go on for any number of screens, as a Markov chain."""
