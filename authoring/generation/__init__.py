"""Make mechanisms and faults: from existing code, from example calls, and by proposing edits."""
