"""What the user chooses about a site, and where its files are."""

import re
from dataclasses import dataclass

from authoring.cases.editions import Edition
from authoring.errors import bad_input

_MEMBER_URL = re.compile(r"(https?://[^\s/?#@\\]+(?=/|$)|(?=/(?!/))|\.\.(?=/|$))[^\s?#\\]*")


def case_file(case_id: str, suffix: str = "html") -> str:
    return f"cases/{case_id}.{suffix}"


@dataclass(frozen=True)
class Site:
    edition: Edition = "public"
    title: str = "Case archive"
    member_url: str | None = None

    def __post_init__(self) -> None:
        if not self.title.strip() or re.search("[\ud800-\udfff]", self.title):
            raise bad_input("--title must be UTF-8 text, and not empty")
        if self.member_url is not None and not (
            _MEMBER_URL.fullmatch(self.member_url) and self.member_url.isprintable()
        ):
            raise bad_input(
                f"--member-url is `{self.member_url}`; give a folder's address with no password, `?` or `#`, "
                "such as https://example.org/members/, /members/ or ../members/"
            )

    @property
    def download(self) -> str:
        """The zip of every case."""
        return f"{self.edition}-edition.zip"

    def sign_in_link(self, case_id: str) -> str | None:
        """From a public case's page to the same case in the member edition."""
        if self.member_url is None:
            return None
        to_top = "../" if self.member_url.startswith("..") else ""
        return f"{to_top}{self.member_url.rstrip('/')}/{case_file(case_id)}"
