"""`pypi:NAME`: a release from the package index, unpacked. Nothing of it is built or run.

The wheel is what users install, so its files are the source. The source archive adds the tests and the docs.
"""

import hashlib
import io
import shutil
import tarfile
import tempfile
import tomllib
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import urlopen

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from authoring import limits
from authoring.errors import bad_input
from authoring.sandbox.environments import cache_folder, uv_pip
from authoring.spec.projects import is_inside

PREFIX = "pypi:"
_WAIT_SECONDS = 60


class Release(NamedTuple):
    name: str
    folder: Path


def fetch(source: str) -> Release:
    try:
        wanted = Requirement(source.removeprefix(PREFIX))
    except InvalidRequirement:
        wanted = None
    if not wanted or wanted.url or wanted.marker:
        raise bad_input("is not `pypi:NAME` or `pypi:NAME==VERSION`", source)
    name = canonicalize_name(wanted.name)
    releases = cache_folder() / "releases"
    if (folder := releases / f"{name}-{str(wanted.specifier).removeprefix('==')}").is_dir():
        return Release(name, folder)
    # With --no-deps, uv asks the index for the files alone, and so builds no source archive for its metadata.
    lock = uv_pip(f"find {wanted}", "compile", "-", "--no-deps", "--format", "pylock.toml", given=[str(wanted)])
    [package] = tomllib.loads(lock)["packages"]
    if not (folder := releases / f"{name}-{package['version']}").is_dir():
        releases.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=releases) as spare:
            draft = Path(spare, "release")
            _unpack(source, package, draft)
            with suppress(OSError):  # another command has fetched it meanwhile
                draft.rename(folder)
    return Release(name, folder)


def _unpack(source: str, package: dict[str, Any], folder: Path) -> None:
    if "sdist" in package:
        for path, data in _members(source, package["sdist"]).items():
            if is_inside(inner := path.partition("/")[2]):
                (folder / inner).parent.mkdir(parents=True, exist_ok=True)
                (folder / inner).write_bytes(data)
    if package.get("wheels"):
        wheel, pin = folder.with_name("wheel"), f"{package['name']}=={package['version']}"
        options = ("--target", str(wheel), "--no-deps", "--only-binary", ":all:", "--link-mode", "copy")
        uv_pip(f"install {pin}", "install", "-r", "-", *options, given=[pin])
        for part in sorted(set(wheel.iterdir()) - {wheel / "bin", wheel / ".lock"}):
            homes = (each for each in (folder / "src", folder / "lib") if (each / part.name).exists())
            place = next(homes, folder) / part.name
            place.parent.mkdir(exist_ok=True)
            shutil.copytree(part, place, dirs_exist_ok=True) if part.is_dir() else shutil.copyfile(part, place)


def _members(source: str, sdist: dict[str, Any]) -> dict[str, bytes]:
    """The regular files of a source archive."""
    try:
        with urlopen(sdist.get("url") or Path("/", sdist["path"]).as_uri(), timeout=_WAIT_SECONDS) as response:
            data = response.read(limits.PROJECT_BYTES)
        if sdist.get("hashes", {}).get("sha256") not in (None, hashlib.sha256(data).hexdigest()):
            raise OSError(f"it doesn't match its hash, or is larger than {limits.PROJECT_BYTES // limits.MB} MB")
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as zipped:
                files = [each for each in zipped.infolist() if not each.is_dir()]
                _require_within_limit(sum(each.file_size for each in files))
                return {each.filename: zipped.read(each) for each in files}
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            _require_within_limit(sum(each.size for each in archive))
            opened = ((each.name, archive.extractfile(each)) for each in archive.getmembers() if each.isfile())
            return {name: file.read() for name, file in opened if file}
    except (OSError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise bad_input(f"its source archive could not be fetched: {error}", source) from None


def _require_within_limit(size: int) -> None:
    if size > limits.PROJECT_BYTES:
        raise OSError(f"it holds more than {limits.PROJECT_BYTES // limits.MB} MB")
