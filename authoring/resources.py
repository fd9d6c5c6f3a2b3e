"""Where the templates and the bundled mechanisms are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries its own copy; a checkout, installed or not, reads the top-level folders.
_HOME = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

TEMPLATES = _HOME / "templates"
BUNDLED_MECHANISMS = _HOME / "mechanisms"
