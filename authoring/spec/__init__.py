"""What an author writes: the workspace, its settings, mechanism.yaml and model.py."""
