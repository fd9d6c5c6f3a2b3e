"""`import`: published records back into mechanisms."""

from authoring.commands.importing.command import import_records

__all__ = ["import_records"]
