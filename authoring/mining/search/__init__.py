"""The search for inputs that separate stages and kill mutants. It starts in pipeline.py, and runs in a worker."""
