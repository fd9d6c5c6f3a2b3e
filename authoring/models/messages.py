"""What is asked of a model, and what it answers."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from authoring.values import sha256

KEY = re.compile(r"[0-9a-f]{32}-[1-9][0-9]{0,8}")

Ending = Literal["finished", "cut_off", "refused"]


class Sampling(NamedTuple):
    """None leaves a setting to the provider."""

    temperature: float | None = None
    max_tokens: int | None = None

    def given(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Request:
    model: str
    prompt: str
    sample: int = 1
    """Requests that differ only in this are asked apart, and so have independent replies."""
    sampling: Sampling = Sampling()
    identity: str = ""
    """Stands for a prompt that has a part which may change without calling for a new reply."""

    @cached_property
    def key(self) -> str:
        """Names its reply in the workspace, and is its `custom_id` in a batch."""
        asked = json.dumps([self.model, self.identity or self.prompt, self.sampling.given()])
        return f"{sha256(asked)[:32]}-{self.sample}"


class Reply(NamedTuple):
    text: str
    ending: Ending = "finished"
    input_tokens: int = 0
    output_tokens: int = 0


class Failure(NamedTuple):
    """A request that got no reply. Unlike a refusal, it says nothing of the model, and is asked again."""

    reason: str
