"""Evaluation groups: which mechanisms share code, and so must share a split."""
