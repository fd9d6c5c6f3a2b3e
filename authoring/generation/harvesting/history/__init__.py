"""Real bugs, and the fixes that really failed, from the git history of a source. Start at `lineage.py`."""
