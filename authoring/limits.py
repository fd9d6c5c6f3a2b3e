"""Every stated limit. docs/limits.md explains them."""

KB = 1024
MB = 1024 * KB

SPEC_BYTES = 512 * KB
SOURCE_BYTES = 1 * MB
EXCERPT_LINES = 10_000
PROJECT_BYTES = 100 * MB
JSON_FILE_BYTES = 32 * MB
SAMPLE_ROW_BYTES = 4 * MB
NESTING = 50
YAML_VALUES = 20_000
NAME_LENGTH = 100
PIN_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]*==[A-Za-z0-9][A-Za-z0-9.!+_-]*"

CHECK_BYTES = 1900
HIDDEN_CHECK_BYTES = 4 * KB
RESULT_BYTES = 64 * KB
RESULT_DEPTH = 100
OUTPUT_BYTES = 16 * MB

DEFAULT_STEPS = 250_000
RECURSION = 1000
# Pythons count steps and frames differently, so a check must stay well short of a limit or go well past it.
MARGIN = 10
PROOF_MARGIN = 3
MINED_DEPTH = 450
GIVEN_DEPTH = 800
OVERFLOW_DEPTH = 2100

MEMORY_BYTES = 1024 * MB
SEARCH_MEMORY_BYTES = 200 * MB
IMPORT_SECONDS = 10
CALL_SECONDS = 0.25
CPU_SECONDS = 5
# Code that sleeps uses no CPU; the clock stops it at this multiple of its CPU limit.
WALL_FACTOR = 6


def cpu_seconds(steps: int) -> int:
    """The CPU time for one script or candidate, which grows with a raised step limit."""
    return max(CPU_SECONDS, CPU_SECONDS * steps // (4 * DEFAULT_STEPS))
