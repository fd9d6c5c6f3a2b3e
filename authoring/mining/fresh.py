"""New inputs with the reference's results, for scoring. It runs in a worker."""

from typing import Any

from authoring.mining.pool import Pool
from authoring.mining.subject import Subject
from authoring.spec.mechanism import Mechanism

_TRIES_PER_INPUT = 40


def fresh_checks(mechanism: Mechanism, count: int, seed: int) -> list[tuple[list[Any], Any]]:
    """Up to `count` checks: plain draws and boundary inputs, mixed."""
    subject = Subject(mechanism)

    def search() -> list[tuple[list[Any], Any]]:
        subject.load()
        pool = Pool.draw(subject, f"fresh {seed}")
        found = dict.fromkeys(pool.draws)
        for varied in pool.explorer([subject.code], pool.draws).inputs(_TRIES_PER_INPUT * count):
            found.update(dict.fromkeys(each for each in (varied, pool.space.draw()) if each and each.is_small))
            if len(found) >= count:
                break
        samples = [sample for sample in found if not sample.is_given]
        return [(each.args, each.expected) for each in pool.space.random.sample(samples, len(samples))]

    return subject.lab.watchdog.isolated(search)
