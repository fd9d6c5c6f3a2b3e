"""Variants, scripts, records, ids, editions and verification."""
