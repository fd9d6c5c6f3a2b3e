"""Put a valid spec and its model together into a Mechanism."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from authoring.errors import AuthoringError, Kind, Problem
from authoring.source.edits import Edit, EditError
from authoring.source.fingerprint import fingerprint
from authoring.source.text import SourceError
from authoring.spec.mechanism import Example, Fault, Mechanism, Settings, Table
from authoring.spec.schema import EditSpec, ExampleSpec, FaultSpec, MechanismSpec, valid_stages
from authoring.spec.stages import Model, undefined_in
from authoring.spec.workspace import MODEL_FILE
from authoring.spec.yaml_values import Document, Place
from authoring.values import sha256, to_json

_DEFAULT_CHECKS = 8
_MINED_CHECKS = 4


class Assembly:
    """It goes on past a problem, so that one run reports them all."""

    def __init__(self, document: Document, model: Model, model_path: str) -> None:
        self.document, self.model, self.model_path = document, model, model_path
        self.problems: list[Problem] = []
        self.reference = self._lifted(model.reference) or ""
        self.accept = self._lifted(model.accept)

    def check_stages(self) -> None:
        """Find what is wrong with the stages of a spec that is invalid elsewhere."""
        for place, spec in valid_stages(self.document).items():
            self._stage(place, spec)

    def mechanism(self, name: str, spec: MechanismSpec, settings: Settings, tables: Mapping[str, Table]) -> Mechanism:
        model = self.model
        examples = self._examples((), spec.examples, ())
        family_prefix = _qualified(name, settings)
        faults = tuple(self._fault(fault, spec, family_prefix, examples, tables) for fault in spec.faults)
        self._require_distinct(faults)
        problems = tuple(dict.fromkeys(self.problems))
        if any(problem.is_error for problem in problems):
            raise AuthoringError(*problems)
        return Mechanism(
            name=name,
            **spec.model_dump(include={"title", "category", "contract", "relevance", "scope"}),
            **spec.model_dump(include={"repair_access", "source", "steps"}),
            group=spec.group or _qualified(name, settings),
            creator=settings.creator,
            license=spec.license or settings.license,
            examples=examples,
            faults=faults,
            model=model.module.source.text,
            reference=self.reference,
            accept=self.accept,
            signature=model.signature(),
            has_valid=model.defines("valid"),
            fingerprint=_short_hash(model.fingerprint(), spec.steps, _values(examples)),
            spec_path=self.document.path,
            model_path=self.model_path,
            spec_lines=self.document.lines,
            model_lines={name: model.module.line_of(name) for name in ("inputs", "valid", "accept", "reference")},
            warnings=(*self.document.problems, *problems),
        )

    def _report(self, message: str, place: Place, kind: Kind = "input") -> None:
        self.problems.append(Problem(message, self.document.path, self.document.line_of(place), kind))

    def _lifted(self, lift: Callable[[], str | None]) -> str | None:
        try:
            return lift()
        except SourceError as error:
            self.problems.append(Problem(str(error), self.model_path, error.line))
            return None

    def _examples(self, at: Place, specs: list[ExampleSpec], shared: tuple[Example, ...]) -> tuple[Example, ...]:
        examples = {to_json(each.args): each for each in shared}
        own = set()
        for index, spec in enumerate(specs):
            place, key = (*at, "examples", index), to_json(spec.args)
            if key in own:
                self._report(f"this example repeats the arguments of line {examples[key].line}", place)
            if not self.model.takes(len(spec.args)) and spec.expected != "raised TypeError":
                message = f"`args` is a list of {len(spec.args)}, but the reference takes ({self.model.signature()})"
                self._report(message, (*place, "args"))
            own.add(key)
            has_expected = "expected" in spec.model_fields_set
            examples[key] = Example(spec.label, spec.args, spec.expected, has_expected, self.document.line_of(place))
        return tuple(examples.values())

    def _fault(
        self,
        name: str,
        mechanism: MechanismSpec,
        family_prefix: str,
        shared: tuple[Example, ...],
        tables: Mapping[str, Table],
    ) -> Fault:
        spec: FaultSpec = mechanism.faults[name]
        place = ("faults", name)
        examples = self._examples(place, spec.examples, shared)
        checks = mechanism.checks or max(_DEFAULT_CHECKS, len(examples) + _MINED_CHECKS)
        if checks < len(examples):
            self._report(f"`checks` is {checks}, fewer than the {len(examples)} examples of `{name}`", ("checks",))
        broken, attempt = self._stage((*place, "broken"), spec.broken), self._stage((*place, "attempt"), spec.attempt)
        published = tables.get(name) or tables.get((spec.renamed_from or "").rpartition("/")[2])
        inputs = [[check.args for check in variant] for variant in published or ()]
        return Fault(
            name=name,
            **spec.model_dump(include={"title", "abstract", "root_cause", "failed_approach", "repair"}),
            draft=spec.draft,
            family=spec.family or f"{family_prefix}-{name}",
            renamed_from=spec.renamed_from,
            broken=broken,
            attempt=attempt,
            examples=examples,
            checks=checks,
            published=published,
            fingerprint=_short_hash(fingerprint(broken), fingerprint(attempt), _values(examples), checks, inputs),
            line=self.document.line_of(place),
        )

    def _require_distinct(self, faults: Sequence[Fault]) -> None:
        by_folder: dict[str, Fault] = {}
        by_family: dict[str, Fault] = {}
        for fault in faults:
            place = ("faults", fault.name)
            if (other := by_folder.setdefault(fault.name.lower(), fault)) is not fault:
                self._report(f"`{fault.name}` and `{other.name}` would share a folder on macOS; rename one", place)
            if (other := by_family.setdefault(fault.family, fault)) is not fault:
                self._report(f"`{fault.name}` has the same `family` as `{other.name}`", (*place, "family"))

    def _stage(self, place: Place, spec: str | EditSpec | list[EditSpec]) -> str:
        code = self._function_stage(place, spec) if isinstance(spec, str) else self._edited_stage(place, spec)
        # Only a warning, because a misspelt name can be the very fault.
        for name in undefined_in(code) if code and self.reference else ():
            message = f"`{place[-1]}` uses `{name}`, which {MODEL_FILE} does not define, so it raises NameError there"
            self._report(message, place, "warning")
        return code

    def _function_stage(self, place: Place, name: str) -> str:
        if self.model.defines(name):
            return self._lifted(lambda: self.model.function_stage(name)) or ""
        advice = f"add it, or give `{place[-1]}:` an edit with `replace:` and `with:`"
        self._report(f"{MODEL_FILE} has no function `{name}`; {advice}", place)
        return ""

    def _edited_stage(self, place: Place, spec: EditSpec | list[EditSpec]) -> str:
        edits = spec if isinstance(spec, list) else [spec]
        try:
            return self.model.edited_stage([Edit(str(edit.replace), str(edit.with_)) for edit in edits])
        except EditError as error:
            self._report(str(error), (*place, error.index, "replace") if edits is spec else (*place, "replace"))
        except SourceError as error:
            if self.reference:  # or else it is the reference's own problem over again
                self._report(str(error), place)
        return ""


def _qualified(name: str, settings: Settings) -> str:
    prefix = settings.group_prefix.rstrip("-")
    return f"{prefix}-{name}" if prefix else name


def _short_hash(*parts: Any) -> str:
    return sha256(json.dumps(parts))[:24]


def _values(examples: Sequence[Example]) -> list[Any]:
    return [[each.args, each.expected] if each.has_expected else [each.args] for each in examples]
