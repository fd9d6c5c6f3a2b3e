"""Ask through Inspect AI's providers. It needs the `inspect` extra."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model

from authoring.errors import bad_input
from authoring.models.keys import without_keys
from authoring.models.messages import Ending, Failure, Reply, Request

_AT_ONCE = 32
# Inspect waits 3 seconds before the first, and twice as long each time. Without a limit it would go on for ever.
RETRIES = 4
_BAD_REQUEST = (400, 413, 422)
_ENDINGS: dict[str, Ending] = {"max_tokens": "cut_off", "model_length": "cut_off", "content_filter": "refused"}


class Providers:
    def __init__(self) -> None:
        # A provider's connections belong to the loop that opened them.
        self._loop = asyncio.Runner()
        self._models: dict[str, Model] = {}
        self._replies = 0
        # Its log quotes servers' errors, which may quote the key.
        logging.getLogger("inspect_ai").addHandler(logging.NullHandler())

    def ask(self, requests: Sequence[Request], on_result: Callable[[Request, Reply | Failure], None]) -> None:
        """It gives up early, and leaves requests unasked, if the provider answers nothing at all."""
        self._loop.run(self._ask_all(requests, on_result))

    def close(self) -> None:
        for model in self._models.values():
            self._loop.run(model.api.aclose())
        self._loop.close()

    async def _ask_all(
        self, requests: Sequence[Request], on_result: Callable[[Request, Reply | Failure], None]
    ) -> None:
        for name in sorted({request.model for request in requests} - self._models.keys()):
            try:
                self._models[name] = get_model(name, memoize=False, **_settings(name))
            except Exception as error:  # each provider has its own kinds
                raise bad_input(f"cannot use the model `{name}`: {_reason(error)}") from None

        async def ask_in_turn(waiting: Iterator[Request]) -> None:
            for request in waiting:
                before = self._replies
                on_result(request, result := await self._result(request))
                if isinstance(result, Failure) and self._replies == before:
                    return

        waiting = iter(requests)
        await asyncio.gather(*(ask_in_turn(waiting) for _ in range(_AT_ONCE)))

    async def _result(self, request: Request) -> Reply | Failure:
        temperature, max_tokens = request.sampling
        config = GenerateConfig(temperature=temperature, max_tokens=max_tokens, max_retries=RETRIES)
        try:
            output = await self._models[request.model].generate(request.prompt, config=config)
        except Exception as error:
            if getattr(error.__cause__ or error, "status_code", None) in _BAD_REQUEST:
                self._replies += 1  # the server is there, and must not be given up for one prompt's sake
            return Failure(_reason(error))
        self._replies += 1
        if not output.choices:
            return Failure(output.error or "the response holds no message")
        if output.stop_reason == "model_length" and not output.usage:
            return Failure(output.completion)  # the prompt didn't fit, so the model never saw it
        tokens = (output.usage.input_tokens, output.usage.output_tokens) if output.usage else (0, 0)
        is_full = max_tokens is not None and tokens[1] >= max_tokens  # some providers give no reason for stopping
        return Reply(output.completion, _ENDINGS.get(output.stop_reason, "cut_off" if is_full else "finished"), *tokens)


def _settings(model: str) -> dict[str, Any]:
    """Inspect takes an unknown name for OpenAI's newest model, and calls the Responses API, which few others serve."""
    return {"responses_api": False} if model.startswith("openai/") and os.environ.get("OPENAI_BASE_URL") else {}


def _reason(error: BaseException) -> str:
    """Inspect wraps a provider's error in one that quotes the whole request, or says only that it retried."""
    return without_keys(" ".join(str(error.__cause__ or error).split()) or type(error).__name__)
