"""Datasets: one row a case, in the layout that Hugging Face tools read."""
