"""What the user chooses about a site, and where its files are."""

import re
from dataclasses import dataclass
from pathlib import Path

from authoring.cases.editions import Edition
from authoring.errors import bad_input

PYODIDE_VERSION = "314.0.8"
PYODIDE_FOLDER = "assets/pyodide/"
_PYODIDE_URL = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_ADDRESS = re.compile("https?://")
_FOLDER_URL = re.compile(r"(https?://[^\s/?#@\\]+(?=/|$)|(?=/(?!/))|\.\.(?=/|$))[^\s?#\\]*")


def case_file(case_id: str, suffix: str = "html") -> str:
    return f"cases/{case_id}.{suffix}"


def exercise_file(first_id: str) -> str:
    return f"exercises/{first_id}.zip"


@dataclass(frozen=True)
class SiteSettings:
    edition: Edition = "public"
    title: str = "Case archive"
    member_url: str | None = None
    pyodide: str | None = None
    """An address, or a folder to copy into the site."""

    def __post_init__(self) -> None:
        if not self.title.strip() or re.search("[\ud800-\udfff]", self.title):
            raise bad_input("--title must be UTF-8 text, and not empty")
        if self.member_url is not None and not (
            _FOLDER_URL.fullmatch(self.member_url) and self.member_url.isprintable()
        ):
            raise bad_input(
                f"--member-url is `{self.member_url}`; give a folder's address with no password, `?` or `#`, "
                "such as https://example.org/members/, /members/ or ../members/"
            )
        if self.pyodide and not self.pyodide_folder and not _FOLDER_URL.fullmatch(self.pyodide):
            raise bad_input(f"--pyodide is `{self.pyodide}`; give a folder's address with no password, `?` or `#`")

    @property
    def has_scripts(self) -> bool:
        """As files of their own. They would be a quarter of a member site, whose records and bundles have them too."""
        return self.edition == "public"

    @property
    def edition_folder(self) -> str:
        return f"{self.edition}-edition"

    @property
    def download(self) -> str:
        """The zip of every case."""
        return f"{self.edition_folder}.zip"

    @property
    def pyodide_folder(self) -> Path | None:
        return None if self.pyodide is None or _ADDRESS.match(self.pyodide) else Path(self.pyodide)

    @property
    def pyodide_url(self) -> str:
        """From the site's top."""
        return PYODIDE_FOLDER if self.pyodide_folder else f"{(self.pyodide or _PYODIDE_URL).rstrip('/')}/"

    def sign_in_link(self, case_id: str) -> str | None:
        """From a public case's page to its repair in the member edition."""
        if self.member_url is None:
            return None
        to_top = "../" if self.member_url.startswith("..") else ""
        return f"{to_top}{self.member_url.rstrip('/')}/{case_file(case_id)}#repair"
