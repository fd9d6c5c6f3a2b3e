"""Subjects to invent mechanisms on. They are asked for together, so that they differ from one another."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel, Field

from authoring.generation.models.stated import Sentence, Slug, each_valid, json_object
from authoring.models.asking import Asker
from authoring.models.messages import Request
from authoring.models.prompts import prompt

# The pages don't depend on how many mechanisms are wanted, so that a higher --count goes on from a lower one.
_FIRST_PAGE, _LARGEST_PAGE = 25, 100
_BARREN_PAGES = 2
_MOST_LISTED = 1000


class Idea(BaseModel):
    name: Slug = Field(min_length=1)
    rule: Sentence = Field(min_length=1)


def ideas(asker: Asker, model: str, topic: str, titles: Mapping[str, str]) -> Iterator[Idea]:
    """Until a reply is missing, or the model has no more. `titles` are those of other mechanisms, by name."""
    known, barren, page = dict(titles), 0, 0
    while barren < _BARREN_PAGES:
        page += 1
        count = min(page * _FIRST_PAGE, _LARGEST_PAGE)
        listed = [f"{name}: {text}" for name, text in known.items()][-_MOST_LISTED:]
        # The workspace grows while a batch is out, and the ideas that are under way must stay the same.
        identity = prompt("ideas", topic=topic, count=count, known=[])
        request = Request(model, prompt("ideas", topic=topic, count=count, known=listed), page, identity=identity)
        if not (reply := asker.replies([request]).get(request.key)):
            return
        barren += 1
        for idea in each_valid(Idea, json_object(reply.text).get("ideas"))[:count]:
            if idea.name not in known:
                known[idea.name], barren = idea.rule, 0
                yield idea
