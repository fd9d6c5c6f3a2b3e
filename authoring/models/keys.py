"""Keep providers' keys out of what is printed or stored. A server may quote one in an error."""

import os
import re

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST = 8  # anything shorter is a setting or a placeholder, such as `1` or `EMPTY`


def without_keys(text: str) -> str:
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        if _SECRET_NAME.search(name) and len(value.strip()) >= _SHORTEST:
            text = text.replace(value.strip(), f"${name}")
    return text
