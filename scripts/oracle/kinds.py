"""The table of kinds of program. A kind that is named after a built-in covers that built-in."""

from collections.abc import Callable
from dataclasses import dataclass

from draw import Draw, Tolerance

# Given the name of its kind, adds statements to the draw and returns the expression to compare.
Writer = Callable[[Draw, str], str]


@dataclass(frozen=True)
class Kind:
    write: Writer
    tolerance: Tolerance
    weight: int


KINDS: dict[str, Kind] = {}

NOT_COMPARED = {
    "rand randn randint randperm rand_like randn_like": "the streams are not PyTorch's",
    "cpu": "there is one device here",
}


def kind(names: str, tolerance: Tolerance, weight: int = 1) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        KINDS.update(dict.fromkeys(names.split(), Kind(write, tolerance, weight)))
        return write

    return register
