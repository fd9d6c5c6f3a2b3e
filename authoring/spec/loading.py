"""Read a mechanism's files into a Mechanism, reporting every problem at once."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_python, read_text, shown
from authoring.source.edits import Edit, EditError
from authoring.source.fingerprint import fingerprint
from authoring.source.text import SourceError
from authoring.spec.imported import read_imported
from authoring.spec.mechanism import Example, Fault, Mechanism, Settings, Table
from authoring.spec.schema import ExampleSpec, FaultSpec, MechanismSpec, SettingsSpec, validated
from authoring.spec.stages import Model
from authoring.spec.workspace import IMPORTED_FILE, MODEL_FILE, NAME_RULE, SPEC_FILE, Workspace, is_name
from authoring.spec.yaml_values import Document, Place
from authoring.values import sha256, to_json


def load_settings(workspace: Workspace) -> Settings:
    path = workspace.settings_file
    text = read_text(path, limits.SPEC_BYTES) if path.exists() else ""
    is_set = any(line.strip() and not line.lstrip().startswith("#") for line in text.splitlines())
    spec = validated(Document(text, shown(path)), SettingsSpec) if is_set else SettingsSpec()
    return Settings(**spec.model_dump(exclude={"format"}))


def load_mechanism(workspace: Workspace, name: str, *, spec_text: str | None = None) -> Mechanism:
    """`spec_text` stands in for mechanism.yaml, to try a change before it is saved."""
    folder = workspace.mechanisms / name
    if not is_name(name):
        raise bad_input(f"cannot name a mechanism: {NAME_RULE}", shown(folder))
    model_path = shown(folder / MODEL_FILE)
    problems: list[Problem] = []
    try:
        text = read_text(folder / SPEC_FILE, limits.SPEC_BYTES) if spec_text is None else spec_text
        document = Document(text, shown(folder / SPEC_FILE))
        spec = validated(document, MechanismSpec)
    except AuthoringError as error:
        problems += error.problems
    try:
        model = Model(read_python(folder / MODEL_FILE))
        if not problems:
            builder = _Builder(name, spec, document, model, model_path, load_settings(workspace))
            return builder.mechanism(read_imported(folder / IMPORTED_FILE))
    except SourceError as error:
        problems.append(Problem(str(error), model_path, error.line))
    except RecursionError:
        problems.append(Problem("is nested too deeply", model_path))
    except AuthoringError as error:
        problems += error.problems
    raise AuthoringError(*problems)


def load_each(workspace: Workspace, names: Iterable[str]) -> tuple[list[Mechanism], list[Problem]]:
    """The mechanisms that load, and the problems of all."""
    load_settings(workspace)  # a fault here is reported once, not for each mechanism
    mechanisms, problems = [], list[Problem]()
    for name in names:
        try:
            mechanisms.append(load_mechanism(workspace, name))
            problems += mechanisms[-1].warnings
        except AuthoringError as error:
            problems += error.problems
    return mechanisms, problems


def _short_hash(*parts: Any) -> str:
    return sha256(json.dumps(parts))[:24]


def _values(examples: Sequence[Example]) -> list[Any]:
    return [[each.args, each.expected] if each.has_expected else [each.args] for each in examples]


class _Builder:
    def __init__(
        self,
        name: str,
        spec: MechanismSpec,
        document: Document,
        model: Model,
        model_path: str,
        settings: Settings,
    ) -> None:
        self.name, self.spec, self.document = name, spec, document
        self.model, self.model_path, self.settings = model, model_path, settings
        self.problems: list[Problem] = []

    def mechanism(self, published: Mapping[str, Table]) -> Mechanism:
        spec, model = self.spec, self.model
        reference, accept = model.reference(), model.accept()
        examples = self._examples((), spec.examples, ())
        faults = tuple(self._fault(name, fault, examples, published) for name, fault in spec.faults.items())
        if self.problems:
            raise AuthoringError(*dict.fromkeys(self.problems))
        return Mechanism(
            name=self.name,
            **spec.model_dump(include={"title", "category", "contract", "relevance", "scope"}),
            **spec.model_dump(include={"repair_access", "source", "steps"}),
            group=spec.group or self._qualified(self.name),
            creator=self.settings.creator,
            license=spec.license or self.settings.license,
            examples=examples,
            faults=faults,
            model=model.module.source.text,
            reference=reference,
            accept=accept,
            signature=model.signature(),
            has_valid=model.defines("valid"),
            fingerprint=_short_hash(model.fingerprint(), spec.steps, _values(examples)),
            spec_path=self.document.path,
            model_path=self.model_path,
            spec_lines=self.document.lines,
            model_lines={name: model.module.line_of(name) for name in ("inputs", "valid", "accept", "reference")},
            warnings=tuple(self.document.problems),
        )

    def _qualified(self, name: str) -> str:
        prefix = self.settings.group_prefix.rstrip("-")
        return f"{prefix}-{name}" if prefix else name

    def _report(self, message: str, place: Place) -> None:
        self.problems.append(Problem(message, self.document.path, self.document.line_of(place)))

    def _examples(self, at: Place, specs: list[ExampleSpec], shared: tuple[Example, ...]) -> tuple[Example, ...]:
        examples = {to_json(each.args): each for each in shared}
        own = set()
        for index, spec in enumerate(specs):
            place, key = (*at, "examples", index), to_json(spec.args)
            if key in own:
                self._report(f"this example repeats the arguments of line {examples[key].line}", place)
            own.add(key)
            has_expected = "expected" in spec.model_fields_set
            examples[key] = Example(spec.label, spec.args, spec.expected, has_expected, self.document.line_of(place))
        return tuple(examples.values())

    def _fault(self, name: str, spec: FaultSpec, shared: tuple[Example, ...], tables: Mapping[str, Table]) -> Fault:
        place = ("faults", name)
        examples = self._examples(place, spec.examples, shared)
        checks = self.spec.checks or max(8, len(examples) + 4)
        if checks < len(examples):
            self._report(f"`checks` is {checks}, fewer than the {len(examples)} examples of `{name}`", ("checks",))
        broken, attempt = (self._stage((*place, key), getattr(spec, key)) for key in ("broken", "attempt"))
        published = tables.get(name) or tables.get((spec.renamed_from or "").rpartition("/")[2])
        inputs = [[check.args for check in variant] for variant in published or ()]
        return Fault(
            name=name,
            **spec.model_dump(include={"title", "abstract", "root_cause", "failed_approach", "repair"}),
            draft=spec.draft,
            family=spec.family or self._qualified(f"{self.name}-{name}"),
            renamed_from=spec.renamed_from,
            broken=broken,
            attempt=attempt,
            examples=examples,
            checks=checks,
            published=published,
            fingerprint=_short_hash(fingerprint(broken), fingerprint(attempt), _values(examples), checks, inputs),
            line=self.document.line_of(place),
        )

    def _stage(self, place: Place, spec: Any) -> str:
        try:
            if not isinstance(spec, str):
                edits = spec if isinstance(spec, list) else [spec]
                return self.model.edited_stage([Edit(edit.replace, edit.with_) for edit in edits])
            if self.model.defines(spec):
                return self.model.function_stage(spec)
            self._report(f"{MODEL_FILE} has no function `{spec}`; add it, or give `{place[-1]}:` an edit", place)
        except EditError as error:
            self._report(
                str(error),
                (*place, error.index, "replace") if isinstance(spec, list) else (*place, "replace"),
            )
        except SourceError as error:
            if isinstance(spec, str):
                self.problems.append(Problem(str(error), self.model_path, error.line))
            else:
                self._report(str(error), place)
        return ""
