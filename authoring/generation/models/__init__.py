"""Faults, failed fixes and mechanisms that a model writes. All of it is run in the sandbox before any of it is kept."""
