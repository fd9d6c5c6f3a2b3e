"""fm-author."""
