"""What the site's tests share."""

import os
import shutil

import pytest

MARKUP = '</script><img class="stray"> & {{ 7 * 7 }}'


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
