"""The case archive as static files."""
