"""Random choices of dtypes, shapes, operands and arguments, as the text of a program."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from pools import DTYPES, LENGTH

Shape = tuple[int, ...]
Item = TypeVar("Item")

COMMON = ("float32", "float64", "int64", "complex64", "complex128")
NARROW = ("uint8", "int8", "uint16", "int16")
BARE = ("True", "False", "0", "1", "2", "3", "-1", "-2", "7", "300", "0.5", "-1.25", "2.0", "3.0")
RARE_BARE = ("0.1", "-0.5", "0.0", "-0.0", "inf", "-inf", "nan", "1j", "(1.5-2j)", "-129", "70000")


@dataclass(frozen=True)
class Tolerance:
    """`roundings` counts in the result's own precision, and `ulps` in 32 bits at least. Both are
    relative to each element, and with `normwise` also to the largest, as sums may cancel."""

    roundings: int
    ulps: int
    normwise: bool


EXACT = Tolerance(0, 0, False)
ELEMENTWISE = Tolerance(1, 8, False)
SUMMED = Tolerance(2, 64, True)
CHAINED = Tolerance(32, 2048, True)


class Draw(random.Random):
    """The program so far. The next operand has its `dtype` and `flavour` unless told otherwise."""

    def begin(self, label: str, budget: int | None) -> None:
        self.seed(label)
        self.statements: list[str] = []
        self.dtype = self.any_dtype()
        self.flavour = self.pick("plain", "plain", "whole")
        self.largest = 1
        self.differentiated = ""  # the kind of call, in a program that takes the gradient of one
        # Elements in an operand: within a vector, past a block, or several blocks for each thread.
        self.budget = budget or self.choices((60, 600, 12_000, 300_000), (80, 14, 5.5, 0.5))[0]

    def pick(self, *items: Item) -> Item:
        return self.choice(items)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def flag(self) -> bool:
        return self.chance(0.5)

    def any_dtype(self) -> str:
        return self.choice(COMMON if self.chance(0.35) else DTYPES)

    def other_dtype(self) -> str:
        return self.dtype if self.chance(0.6) else self.any_dtype()

    def size(self, most: int = 6) -> int:
        return 0 if self.chance(0.03) else self.randint(1, most)

    def shape(self, least: int = 0, most: int = 5) -> Shape:
        rank = min(max(self.pick(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5), least), most)
        sizes, room = [], self.budget
        for left in range(rank, 0, -1):
            share = room ** (1 if left == 1 else self.uniform(0, min(1, 2 / left)))
            if self.budget > 60:
                sizes.append(max(1, int(share * self.uniform(0.6, 1))))
            else:
                sizes.append(self.size(min(max(int(room), 1), 9 if rank == 1 else 5)))
            room //= max(sizes[-1], 1)
        self.shuffle(sizes)
        return tuple(sizes)

    def broadcastable(self, shape: Shape) -> Shape:
        if self.flag():
            return shape
        sizes = shape[self.randint(0, len(shape)) :]
        return tuple(n + 1 if self.chance(0.01) else 1 if self.chance(0.3) else n for n in sizes)

    def dim(self, shape: Sequence[int]) -> int:
        rank = max(len(shape), 1)
        return self.pick(rank, -rank - 1) if self.chance(0.01) else self.randrange(-rank, rank)

    def dims(self, shape: Shape, count: int | None = None) -> Shape:
        rank = max(len(shape), 1)
        chosen = self.sample(range(rank), min(count or self.randint(1, rank), rank))
        return tuple(dim - rank * self.flag() for dim in chosen)

    def bind(self, expression: str) -> str:
        name = f"t{len(self.statements)}"
        self.statements.append(f"{name} = {expression}")
        return name

    def cut(self, pool: str, shape: Shape) -> str:
        count, start = math.prod(shape), self.randrange(LENGTH // 2)
        self.largest = max(self.largest, count)
        if start + count > LENGTH:
            pool = f"{pool}.repeat({count // LENGTH + 2})"
        return f"{pool}[{start}:{start + count}].reshape({shape})"

    def strided(self, pool: str, shape: Shape) -> str:
        if not shape or self.flag():
            return self.cut(pool, shape) + ".clone()" * self.flag()
        pattern, dim = self.pick("permute", "step", "flip", "expand"), self.randrange(len(shape))
        if pattern == "permute":
            order = self.sample(range(len(shape)), len(shape))
            back = tuple(order.index(place) for place in range(len(shape)))
            return f"{self.strided(pool, tuple(shape[d] for d in order))}.permute({back})"
        if pattern == "flip":
            return f"{self.strided(pool, shape)}.flip(({dim},))"
        if pattern == "expand":
            return f"{self.strided(pool, resized(shape, dim, 1))}.expand({shape})"
        step, skip = self.pick(1, 2, 2, 3, -2), self.randint(0, 2)
        whole = self.cut(pool, resized(shape, dim, shape[dim] * abs(step) + skip))
        return f"{whole}[{':, ' * dim}{skip}:][{':, ' * dim}::{step}]"

    def tensor(self, shape: Shape, dtype: str | None = None, flavour: str | None = None) -> str:
        """A variable, a view that is taken on the spot, or work that is still to be done."""
        dtype, flavour = dtype or self.dtype, flavour or self.flavour
        if dtype in NARROW and flavour in ("plain", "holed") and self.flag():
            flavour = "extreme"  # which shows work that is done before promotion
        text = self.strided(f"{flavour}_{dtype}", shape)
        if self.chance(0.15):
            return text
        name = self.bind(text)
        return f"where({name} == {name}, {name}, {name})" if self.chance(0.1) else name

    def indices(self, shape: Shape, bound: int, negative: bool = False) -> str:
        span = max(bound, 1) * (1 + negative) + self.chance(0.01)
        return self.bind(f"{self.strided('indices', shape)} % {span} - {bound * negative}")

    def bare(self) -> str:
        return self.choice(BARE if self.chance(0.8) else RARE_BARE)

    def operand(self, shape: Shape) -> str:
        """What may meet a tensor of this shape in arithmetic."""
        if self.chance(0.25):
            return self.bare()
        return self.tensor(
            () if self.chance(0.1) else self.broadcastable(shape), self.other_dtype()
        )

    def call(self, name: str, *required: object, **optional: object) -> str:
        """Each optional argument is given half of the time."""
        texts = [str(argument) for argument in required]
        texts += [f"{key}={value}" for key, value in optional.items() if self.flag()]
        if texts[0].startswith("t") and name != "where" and self.chance(0.3):
            return f"{texts[0]}.{name}({', '.join(texts[1:])})"
        return f"{name}({', '.join(texts)})"

    def word(self, *words: str) -> str:
        return f'"{self.choice(words)}"'

    def slice(self, size: int) -> str:
        ends = [self.randint(-size - 1, size + 1) if self.chance(0.4) else "" for _ in range(2)]
        return f"{ends[0]}:{ends[1]}:{self.pick('', '', '', 2, 3, -1, -2)}"

    def subscript(self, shape: Shape, advanced: bool = True) -> str:
        if advanced and shape and self.chance(0.1):
            return self.tensor(shape[: self.randint(1, len(shape))], "bool", "plain")
        picks = (self.size(4),) * self.pick(1, 1, 2)
        items = []
        for size in shape:
            kind = self.random()
            if kind < 0.25 and size:
                items.append(str(self.randrange(-size, size)))
            elif kind < 0.4 and size and advanced:
                items.append(self.indices(self.broadcastable(picks), size, negative=True))
            elif kind < 0.45 and advanced:
                items.append(self.tensor((size,), "bool", "plain"))
            else:
                items.append(self.slice(size))
        first = self.randint(0, len(items))
        if self.chance(0.3) or not items:
            items[first : self.randint(first, len(items))] = ["..."]
        if self.chance(0.15):
            items.insert(self.randint(0, len(items)), "None")
        return ", ".join(items)


def resized(shape: Shape, dim: int, size: int) -> Shape:
    return tuple(size if place == dim % len(shape) else n for place, n in enumerate(shape))


def length(shape: Shape, dim: int) -> int:
    return shape[dim % len(shape)] if shape else 1


def listed(items: Sequence[str]) -> str:
    return f"({', '.join(items)},)"
