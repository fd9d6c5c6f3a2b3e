"""Candidate repairs against a case's harness."""
