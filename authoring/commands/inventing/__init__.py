"""`invent`: have a model write whole mechanisms. Start at `run.py`."""
