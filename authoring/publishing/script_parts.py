"""The reader of scripts, which is in `cases`."""

from authoring.cases.script_parts import ScriptParts, script_parts

__all__ = ["ScriptParts", "script_parts"]
