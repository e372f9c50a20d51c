"""Picks a few of the ways in which something can be measured."""

import itertools
import random
from collections.abc import Sequence


def combinations(seed: str | None, *choices: Sequence[str]) -> list[tuple[str, ...]]:
    """All of them or, given a seed, each of the first choices once while the rest rotate."""
    if seed is None:
        return list(itertools.product(*choices))
    rng = random.Random(seed)
    others = [itertools.cycle(rng.sample(options, len(options))) for options in choices[1:]]
    return list(zip(choices[0], *others, strict=False))
