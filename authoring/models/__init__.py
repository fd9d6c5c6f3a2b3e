"""The one way to reach a model. Start at `asking.py`."""
