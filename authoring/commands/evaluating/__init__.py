"""`evaluate`: prompt a model with cases, score its replies, and say how hard they were. Start at `run.py`."""
