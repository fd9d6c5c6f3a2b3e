"""Draft faults, each with a failed fix and prose. `proposals.py` says what goes in and what comes out."""
