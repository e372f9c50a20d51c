"""Rows for every function in the built-in table that works on tensors, and for its gradient."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from probes import Probe, read_probes
from rows import COMPLEX, REAL, Expression

from survey import spellings
from survey.sampling import combinations

SIZES = ("tiny", "cache", "memory")
# Odd, yet products of small primes, as the lengths of transforms are in practice.
SHAPES = {"tiny": (3, 5), "cache": (63, 195)}
MEMORY_SHAPES = {4: (2205, 2625), 8: (1575, 1875), 16: (1125, 1323)}  # 24 MB, by bytes an element
CUBIC_SHAPES = {"tiny": (3, 5), "cache": (37, 45), "memory": (275, 331)}

ELEMENTWISE = ("Complex", "Arithmetic", "Comparison", "Elementary")
CUBIC = ("Linear algebra", "Factorisations")
FLAT = ("Comparison", "Creation", "Random")
FUSED_BY_JAX = ("Elementary", "Reductions", "Statistics", "Norms")
TARGET = 0.9


def listed(probe: Probe, names: str, families: tuple[str, ...] = ()) -> bool:
    return probe.name in names.split() or probe.family.startswith(families)


def dtypes_of(probe: Probe) -> tuple[str, ...]:
    floats = (REAL if "floating" in probe.takes else ()) + (
        COMPLEX if "complex" in probe.takes else ()
    )
    return floats or ("int32", "int64")


def layouts_of(probe: Probe) -> list[str]:
    layouts = ["contiguous"]
    if {"x", "a"} & set(probe.tensors) and not listed(probe, spellings.INSTANT):
        layouts.append("transposed")
    if "y" in probe.tensors and listed(probe, "", ELEMENTWISE) and probe.name != "equal":
        layouts.append("broadcast")
    return layouts


def shape_of(probe: Probe, size: str, dtype: str) -> tuple[int, int]:
    if listed(probe, spellings.CUBIC, CUBIC):
        return CUBIC_SHAPES[size]
    shape = SHAPES.get(size) or MEMORY_SHAPES[int(re.sub(r"\D", "", dtype)) // 8]
    return (1, math.prod(shape)) if listed(probe, spellings.LONG) else shape


def inputs_of(probe: Probe, m: int, n: int, dtype: str, layout: str) -> dict[str, str]:
    def draw(*shape: int) -> str:
        if dtype.startswith("int"):
            return f"randint(1, 30, *{shape}, dtype=t)"
        if probe.name not in spellings.DOMAIN:
            return f"randn(*{shape})"
        return f"between({spellings.DOMAIN[probe.name]}, *{shape})"

    return {
        "x": draw(n, m) if layout == "transposed" else draw(m, n),
        "y": draw(m, 1) if layout == "broadcast" else draw(m, n),
        "v": draw(n),
        "w": draw(n),
        "a": f"regular({n}, {n})",
        "h": f"positive({n}, {n})",
        "k": f"randint(0, {min(n, 1000)}, {n})",
    }


def row_for(probe: Probe, size: str, dtype: str, layout: str, whole: bool) -> Expression:
    m, n = shape_of(probe, size, dtype)
    words = {"m": str(m), "n": str(n)} | (
        {"x": "x.mT", "a": "a.mT"} if layout == "transposed" else {}
    )

    def spell(table: dict[str, str]) -> str:
        return re.sub(
            r"\w+", lambda word: words.get(word[0], word[0]), table.get(probe.name, probe.code)
        )

    numpy = spell(spellings.NUMPY)
    with_jax = size != "tiny" if whole else size == "memory" and listed(probe, "", FUSED_BY_JAX)
    return Expression(
        probe.family,
        spell({}),
        inputs_of(probe, m, n, dtype, layout),
        TARGET,
        (dtype,),
        f"{probe.name} {m}x{n} {layout}",
        numpy=numpy,
        torch=spell(spellings.TORCH),
        jax=numpy if with_jax and "rng." not in numpy else "",
        numexpr="",
        check=spellings.CHECK.get(probe.name, "r"),
        tolerance=spellings.TOLERANCE.get(probe.name),
        tentative=True,
    )


def gradient_of(probe: Probe, row: Expression, name: str) -> Expression:
    """PyTorch's is taken by autograd itself, which costs less than torch.func. JAX conjugates."""
    loss = "sum(real({})**3)"  # not the square: a norm that is conserved gives only noise
    by_autograd = f"lambda {name}: torch.autograd.grad({loss.format(row.torch)}, {name})[0]"
    return replace(
        row,
        group="Gradients",
        label=f"grad {row.label}",
        code=f"grad(lambda {name}: {loss.format(row.code)})({name})",
        check=spellings.GRADIENT_CHECK.get(probe.name, row.check),
        tolerance=0.01 if listed(probe, spellings.ROUGH_GRADIENTS) else row.tolerance,
        numpy="",
        torch=f"({by_autograd})({name}.detach().requires_grad_())",
        jax=row.jax and f"conj(grad(lambda {name}: {loss.format(row.jax)})({name}))",
    )


def rows(table: Path, seed: int | None) -> Iterator[Expression]:
    """Without a seed, every combination of size, dtype and layout."""
    for probe in read_probes(table):
        probe = replace(probe, code=spellings.CODE.get(probe.name, probe.code))
        sizes = SIZES[:1] if listed(probe, spellings.INSTANT) else SIZES
        key = None if seed is None else f"{seed} {probe.name}"
        for size, dtype, layout in combinations(key, sizes, dtypes_of(probe), layouts_of(probe)):
            yield row_for(probe, size, dtype, layout, seed is None)
        if probe.tensors and "floating" in probe.takes and not listed(probe, spellings.FLAT, FLAT):
            choices = probe.tensors[:1], sizes, dtypes_of(probe), layouts_of(probe)
            for name, size, dtype, layout in combinations(key, *choices):
                yield gradient_of(probe, row_for(probe, size, dtype, layout, seed is None), name)
