"""The replies of a workspace. They were paid for and can't be made again, so they are no cache, and never replaced."""

import json
from pathlib import Path

from authoring.errors import bad_input
from authoring.files import locked, read_versioned, shown, write_file
from authoring.models.messages import Reply, Request

_FORMAT = 1


class KeptReplies:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"

    def get(self, key: str) -> Reply | None:
        if not (path := self._path(key)).exists():
            return None
        stored = read_versioned(path, _FORMAT)
        if [type(stored.get(name)) for name in Reply._fields] != [str, str, int, int]:
            raise bad_input("is not a whole reply; delete it to ask again", shown(path))
        return Reply(*(stored[name] for name in Reply._fields))

    def add(self, key: str, reply: Reply, request: Request | None = None) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        asked = {"model": request.model, "prompt": request.prompt, **request.sampling.given()} if request else {}
        text = json.dumps({"format": _FORMAT, **asked, **reply._asdict()}, indent=1, ensure_ascii=False)
        with locked(path.parent, lambda: None):
            if not path.exists():
                # A cut-off reply may end in half of a surrogate pair, which no file can hold.
                write_file(path, text.encode(errors="replace").decode() + "\n")
