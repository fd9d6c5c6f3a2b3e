"""Processes, limits and the sandbox in which authors' and candidates' code runs."""
