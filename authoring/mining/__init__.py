"""Find the inputs that separate a fault's stages, and keep them in fixtures.json."""
