"""The search for inputs that separate stages and kill mutants, and fixtures.json."""
