"""What a combined fault takes from its parts."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

from authoring.spec.schema import FAULT_PROSE, FaultSpec

_TITLE_LENGTH = 100


def objections(name: str, faults: Mapping[str, FaultSpec]) -> Iterator[tuple[int, str]]:
    """Each entry of a fault's `combine` that cannot be a part of it, with the reason."""
    parts = faults[name].combine
    for index, part in enumerate(parts):
        if part not in faults:
            nearest = difflib.get_close_matches(part, faults.keys() - {name}, 1)
            hint = f"; did you mean `{nearest[0]}`?" if nearest else ""
            yield index, f"`combine` names `{part}`, which is not a fault of this mechanism{hint}"
        elif part == name:
            yield index, f"`{name}` cannot be a part of itself"
        elif part in parts[:index]:
            yield index, f"`combine` names `{part}` twice"
        elif faults[part].combine:
            yield index, f"`{part}` is itself combined; name its parts instead: {', '.join(faults[part].combine)}"
        elif isinstance(faults[part].broken, str):
            yield index, f"`{part}` cannot be combined until its `broken:` is an edit, with `replace:` and `with:`"


def combined_prose(parts: Sequence[FaultSpec], names: Sequence[str]) -> dict[str, str]:
    prose = {key: _paragraph([getattr(part, key) for part in parts]) for key in FAULT_PROSE}
    title = " + ".join(part.title.rstrip(".") for part in parts)
    # Every part is named, since two combinations may differ in just one. Only an author's names are fit to read.
    if len(title) > _TITLE_LENGTH and not any(part.machine_made for part in parts):
        title = f"{len(parts)} faults: {' + '.join(name.replace('-', ' ') for name in names)}"
    return prose | {"title": title}


def partial_approach(parts: Sequence[FaultSpec], tried: int | None) -> str:
    """What the default attempt does: it fixes the first part, and makes the attempt of the part at `tried`.

    That part's own `failed_approach` is not repeated. It tells of results that the other parts may change or hide.
    """
    titles = [f'"{part.title.rstrip(".")}"' for part in parts]
    texts = [f"The attempt fixes one fault, {titles[0]}."]
    if tried is not None:
        texts.append(f"It also changes the code of another, {titles[tried]}, but leaves that wrong.")
    if left := len(parts) - 1 - (tried is not None):
        texts.append("It leaves one fault as it was." if left == 1 else f"It leaves {left} faults as they were.")
    return _paragraph(texts)


def _paragraph(texts: Sequence[str]) -> str:
    sentences = (text if text.rstrip("\"')").endswith((".", "!", "?")) else f"{text}." for text in texts if text)
    return " ".join(dict.fromkeys(sentences))
