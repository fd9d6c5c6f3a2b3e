"""Licences: what a text or a project says, and what a publication must carry."""
