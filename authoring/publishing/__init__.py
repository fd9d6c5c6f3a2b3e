"""The site and the datasets."""
