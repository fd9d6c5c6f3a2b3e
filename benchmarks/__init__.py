"""Benchmarks. docs/benchmarks.md gives each one's command and method."""
