"""Find what can be harvested, from its text alone."""
