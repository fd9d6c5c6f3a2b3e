"""A SOURCE of Python code: fetch it, read what it needs, keep a copy, and see how it imports."""
