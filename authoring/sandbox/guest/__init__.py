"""The far side of a worker. Standard library only, and light: every script is forked from it."""
