"""Python source as text: lifting a stage out of model.py, edits, mutants and formatting."""
