"""The stages that a spec names or edits, each mistake placed on its line."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations

from authoring.errors import Problem
from authoring.source.edits import Edit, EditError
from authoring.source.text import SourceError, Splice, overlap, spliced
from authoring.spec.schema import EditSpec
from authoring.spec.stages import Model
from authoring.spec.workspace import MODEL_FILE
from authoring.spec.yaml_values import Document, Place


class Staging:
    """A stage with a mistake is empty, so that one run reports them all."""

    def __init__(self, document: Document, model: Model, model_path: str) -> None:
        self.document, self.model, self.model_path = document, model, model_path
        self.model_problems = [Problem(message, model_path, 1)] if (message := model.lacks()) else []
        if model.is_undriven_class() and not document.has_python_values:
            message = '`reference` is a class, so define `methods` too, as in methods = {"add": st.tuples(...)}'
            self.model_problems.append(Problem(message, model_path, model.module.line_of("reference")))
        self._changes: dict[Place, list[Splice]] = {}
        self.reference = self._lifted(model.reference) or ""
        self.accept = self._lifted(model.accept)

    def stage(self, place: Place, spec: str | EditSpec | list[EditSpec]) -> str:
        code = self._whole(place, spec) if isinstance(spec, str) else self._edited(place, spec)
        # Only a warning, because a misspelt name can be the very fault.
        for name in self.model.undefined_in(code) if code and self.reference else ():
            message = f"`{place[-1]}` uses `{name}`, which {MODEL_FILE} does not define, so it raises NameError there"
            self.document.report(message, place, "warning")
        return code

    def subsets(self, place: Place, parts: Sequence[str]) -> tuple[str, ...]:
        """The code with each choice of the parts broken, once each part's own stage has been made."""
        if any(("faults", part, "broken") not in self._changes for part in parts):
            return ()  # that part's own mistake is reported
        changes = {part: self._changes["faults", part, "broken"] for part in parts}
        if self._report_overlaps(place, changes):
            return ()
        subsets = [self.reference]
        for choice in range(1, 2 ** len(parts)):
            chosen = [part for bit, part in enumerate(parts) if choice >> bit & 1]
            try:
                subsets.append(self.model.stage_in(self.model.editor.merged([changes[part] for part in chosen])))
            except SourceError as error:
                self.document.report(f"with {' and '.join(f'`{part}`' for part in chosen)} together, {error}", place)
                return ()
        return tuple(subsets)

    def partial_attempt(self, parts: Sequence[str], subsets: Sequence[str]) -> tuple[str, int | None]:
        """The first part mended, and the first attempt of another that fits in, with that part's index.

        Without one, the attempt would act just as `broken` does on inputs that show only a later part.
        """
        for tried in range(1, len(parts)):
            stages = [("faults", part, "attempt" if part == parts[tried] else "broken") for part in parts[1:]]
            changes = [self._changes.get(stage, []) for stage in stages]
            if all(changes) and not overlap(chain(*changes)):
                with suppress(SourceError):
                    return self.model.stage_in(self.model.editor.merged(changes)), tried
        return subsets[-2], None

    def _report_overlaps(self, place: Place, changes: Mapping[str, list[Splice]]) -> bool:
        clashes = [(a, b) for a, b in combinations(changes, 2) if overlap([*changes[a], *changes[b]])]
        for first, second in clashes:
            message = f"the edits of `{first}` and `{second}` overlap, so they cannot be combined"
            self.document.report(f"{message}; if they change different code, shorten each `replace`", place)
        return bool(clashes)

    def _lifted(self, lift: Callable[[], str | None]) -> str | None:
        try:
            return lift()
        except SourceError as error:
            self.model_problems.append(Problem(str(error), self.model_path, error.line))
            return None

    def _whole(self, place: Place, name: str) -> str:
        if self.model.defines(name):
            return self._lifted(lambda: self.model.function_stage(name)) or ""
        advice = f"add it, or give `{place[-1]}:` an edit with `replace:` and `with:`"
        if name == "attempt":
            advice += ", or let `fm-author suggest` complete the fault"
        kind = "class" if self.model.class_name else "function"
        self.document.report(f"{MODEL_FILE} has no {kind} `{name}`; {advice}", place)
        return ""

    def _edited(self, place: Place, spec: EditSpec | list[EditSpec]) -> str:
        edits = spec if isinstance(spec, list) else [spec]
        try:
            change = self.model.editor.splices([Edit(str(edit.replace), str(edit.with_)) for edit in edits])
            code = self.model.stage_in(spliced(self.model.editor.source.text, change))
        except EditError as error:
            self.document.report(str(error), (*place, error.index, "replace") if edits is spec else (*place, "replace"))
        except SourceError as error:
            if self.reference:  # or else it is the reference's own problem over again
                self.document.report(str(error), place)
        else:
            self._changes[place] = change
            return code
        return ""
