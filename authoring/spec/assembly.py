"""Put a valid spec and its model together into a Mechanism."""

import builtins
import difflib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from authoring.errors import AuthoringError, Problem
from authoring.source.fingerprint import fingerprint
from authoring.spec.combining import combined_prose, objections, partial_approach
from authoring.spec.examples import ExampleReader
from authoring.spec.mechanism import STAGES, Example, Fault, Mechanism, Origin, Settings, Solution, Table
from authoring.spec.projects import Layout
from authoring.spec.schema import FAULT_PROSE, FaultSpec, MechanismSpec, valid_stages
from authoring.spec.stages import Model
from authoring.spec.staging import Staging
from authoring.spec.yaml_values import Document
from authoring.values import sha256
from authoring.values.convention import Convention

_DEFAULT_CHECKS = 8
_MINED_CHECKS = 4
_MODEL_NAMES = ("inputs", "methods", "valid", "accept", "reference")


class Assembly:
    """It goes on past a problem, so that one run reports them all."""

    def __init__(self, document: Document, model: Model, model_path: str, *, unfinished: bool) -> None:
        self.document, self.model, self.model_path, self.unfinished = document, model, model_path, unfinished
        requires = document.value.get("requires") if isinstance(document.value, dict) else None
        model.requirements = (str(requires),) if requires else ()  # until the spec is known to be valid
        if document.has_python_values:
            model.classes = model.value_classes(document.named_classes)
        self.examples = ExampleReader(document, model)
        self.staging = Staging(document, model, model_path)

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys([*self.document.problems, *self.staging.model_problems]))

    def check_stages(self) -> None:
        """Find what is wrong with the stages of a spec that is invalid elsewhere."""
        for place, spec in valid_stages(self.document).items():
            self.staging.stage(place, spec)

    def mechanism(
        self,
        name: str,
        spec: MechanismSpec,
        settings: Settings,
        tables: Mapping[str, Table],
        solutions: Sequence[Solution],
        layout: Layout | None,
    ) -> Mechanism:
        model = self.model
        model.requirements = tuple(sorted(set(spec.requires)))
        examples = self.examples.read((), spec.examples)
        staging, family_prefix = self.staging, _qualified(name, settings)
        # Parts come before the faults that combine them.
        made = {
            fault: self._fault(fault, spec, family_prefix, examples, tables)
            for fault in sorted(spec.faults, key=lambda fault: bool(spec.faults[fault].combine))
        }
        faults = tuple(made[fault] for fault in spec.faults)
        self._require_distinct(faults)
        raises, convention = self._raises(spec.raises), self._convention(spec)
        if any(problem.is_error for problem in self.problems):
            raise AuthoringError(*self.problems)
        rules = [*_rules(convention, raises), *model.requirements]
        return Mechanism(
            name=name,
            **spec.model_dump(include={"title", "category", "contract", "relevance", "scope"}),
            **spec.model_dump(include={"repair_access", "source", "steps", "written_by"}),
            group=spec.group or _qualified(name, settings),
            creator=settings.creator,
            license=spec.license or ("unknown" if spec.origin else settings.license),
            origin=Origin(**spec.origin.model_dump()) if spec.origin else None,
            examples=examples,
            faults=faults,
            model=model.module.source.text,
            program=model.program(staging.reference),
            layout=layout,
            standard_origin=spec.standard_library or "",
            accept=staging.accept,
            signature=str(model.parameters),
            has_valid=model.defines("valid"),
            convention=convention,
            classes=model.classes,
            raises=raises,
            right=tuple(each for each in solutions if each.name.startswith("right/")),
            wrong=tuple(each for each in solutions if each.name.startswith("wrong/")),
            solutions_fingerprint=_solutions_fingerprint(solutions),
            fingerprint=_short_hash(model.fingerprint(), spec.steps, _values(examples), *rules),
            spec_path=self.document.path,
            model_path=self.model_path,
            spec_lines=self.document.lines,
            model_lines={name: model.module.line_of(name) for name in _MODEL_NAMES},
            warnings=tuple(self.problems),
        )

    def _convention(self, spec: MechanismSpec) -> Convention:
        positional, keywords = self.model.parameters.by_name(self.examples.longest)
        return Convention(
            values=spec.values,
            observe=tuple(sorted(set(spec.observe))),
            tolerance=spec.tolerance or None,
            rounding=spec.tolerance is None,
            positional=positional,
            keywords=keywords,
            method_keywords=self.model.parameters.by_name_in_methods(),
            class_name=self.model.class_name,
        )

    def _raises(self, names: Sequence[str]) -> tuple[str, ...]:
        """A result names an exception without its module. A misspelt one would leave its inputs unchecked."""
        exceptions = [name for name in vars(builtins) if name.endswith("Error")]
        is_whole = self.model.definitions is self.model.module and not self.model.requirements
        for index, name in enumerate(names):
            is_unknown = is_whole and not hasattr(builtins, name) and name not in self.model.module.source.text
            if is_unknown and (nearest := difflib.get_close_matches(name, exceptions, 1, 0.85)):
                self.document.report(f"`raises` names `{name}`; did you mean `{nearest[0]}`?", ("raises", index))
        return tuple(sorted({name.rpartition(".")[2] for name in names}))

    def _fault(
        self,
        name: str,
        mechanism: MechanismSpec,
        family_prefix: str,
        shared: tuple[Example, ...],
        tables: Mapping[str, Table],
    ) -> Fault:
        spec, place = mechanism.faults[name], ("faults", name)
        examples = self.examples.read(place, spec.examples, shared)
        checks = mechanism.checks or max(_DEFAULT_CHECKS, len(examples) + _MINED_CHECKS)
        if checks < len(examples):
            message = f"`checks` is {checks}, fewer than the {len(examples)} examples of `{name}`"
            self.document.report(message, ("checks",))
        subsets = self._subsets(name, mechanism.faults) if spec.combine else ()
        parts = [mechanism.faults[part] for part in spec.combine] if subsets else []
        broken = "".join(subsets[-1:]) if spec.combine else self.staging.stage((*place, "broken"), spec.broken)
        prose = combined_prose(parts, spec.combine) if parts else dict.fromkeys(FAULT_PROSE, "")
        if parts and "attempt" not in spec.model_fields_set:
            attempt, tried = self.staging.partial_attempt(spec.combine, subsets)
            prose["failed_approach"] = partial_approach(parts, tried)
        else:
            attempt, tried = self._attempt(name, spec), None
        real = spec.real_stages or (["broken", "fixed"] if spec.repair_commit else [])
        published = tables.get(name) or tables.get((spec.renamed_from or "").rpartition("/")[2])
        inputs = [[check.args for check in variant] for variant in published or ()]
        mined_from = [fingerprint(broken), fingerprint(attempt), _values(examples), checks, inputs]
        return Fault(
            name=name,
            **{key: getattr(spec, key) or default for key, default in prose.items()},
            draft=spec.draft,
            machine_made=spec.machine_made or any(part.machine_made for part in parts),
            needs_checks=spec.needs_checks or any(part.needs_checks for part in parts),
            **{key: _models_behind(key, [spec, *parts]) for key in ("broken_by", "attempt_by", "prose_by")},
            attempt_digest=spec.attempt_digest or "",
            real_stages=tuple(stage for stage in STAGES if stage in real),
            repair_commit=spec.repair_commit or "",
            repair_date=str(spec.repair_date or ""),
            family=spec.family or f"{family_prefix}-{name}",
            renamed_from=spec.renamed_from,
            broken=broken,
            attempt=attempt,
            parts=tuple(spec.combine),
            tried="" if tried is None else spec.combine[tried],
            subsets=subsets,
            examples=examples,
            checks=checks,
            published=published,
            fingerprint=_short_hash(*mined_from, *spec.combine, *map(fingerprint, subsets)),
            line=self.document.line_of(place),
        )

    def _subsets(self, name: str, faults: Mapping[str, FaultSpec]) -> tuple[str, ...]:
        if "broken" in faults[name].model_fields_set:
            message = "a fault with `combine` takes its `broken` from its parts; remove one of the two keys"
            self.document.report(message, ("faults", name, "broken"))
        place, found = ("faults", name, "combine"), list(objections(name, faults))
        for index, message in found:
            self.document.report(message, (*place, index))
        return () if found else self.staging.subsets(place, faults[name].combine)

    def _attempt(self, name: str, spec: FaultSpec) -> str:
        may_lack_one = (spec.draft or self.unfinished) and not self.model.defines("attempt")
        if "attempt" not in spec.model_fields_set and (may_lack_one or spec.combine):
            return ""
        attempt = self.staging.stage(("faults", name, "attempt"), spec.attempt)
        if attempt and not spec.failed_approach and not spec.combine:
            self.document.report(f"`faults.{name}.failed_approach` is missing", ("faults", name))
        return attempt

    def _require_distinct(self, faults: Sequence[Fault]) -> None:
        by_folder: dict[str, Fault] = {}
        by_family: dict[str, Fault] = {}
        for fault in faults:
            place = ("faults", fault.name)
            if (other := by_folder.setdefault(fault.name.lower(), fault)) is not fault:
                message = f"`{fault.name}` and `{other.name}` would share a folder on macOS; rename one"
                self.document.report(message, place)
            if (other := by_family.setdefault(fault.family, fault)) is not fault:
                self.document.report(f"`{fault.name}` has the same `family` as `{other.name}`", (*place, "family"))


def _models_behind(key: str, specs: Sequence[FaultSpec]) -> Any:
    return ", ".join(dict.fromkeys(filter(None, (getattr(spec, key) for spec in specs))))


def _qualified(name: str, settings: Settings) -> str:
    prefix = settings.group_prefix.rstrip("-")
    return f"{prefix}-{name}" if prefix else name


def _short_hash(*parts: Any) -> str:
    return sha256(json.dumps(parts))[:24]


def _values(examples: Sequence[Example]) -> list[Any]:
    return [[each.args, each.expected] if each.has_expected else [each.args] for each in examples]


def _rules(convention: Convention, raises: Sequence[str]) -> list[Any]:
    """The optional keys that decide results. Those left unset add nothing to a fingerprint.

    Nor does `tolerance: 0`, which was once the default. Fixtures say themselves whether they allow for rounding.
    """
    rules = {"raises": raises, "observe": convention.observe, "tolerance": convention.tolerance}
    return [[key, rule] for key, rule in {**rules, "python": convention.values == "python"}.items() if rule]


def _solutions_fingerprint(solutions: Sequence[Solution]) -> str:
    return _short_hash({each.name: each.fingerprint for each in solutions}) if solutions else ""
