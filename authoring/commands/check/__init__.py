"""`check`: everything that a reviewer would ask, in one run. It starts in findings.py."""
