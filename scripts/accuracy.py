"""Measures the worst error of each elementary function, on each instruction set, against mpmath.

Special values are compared with Python's cmath and NumPy. Prints the table of docs/accuracy.md, and
fails if any function is outside its bound.
"""

import argparse
import cmath
import itertools
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mpmath import mp  # type: ignore[import-untyped]

Array = np.ndarray[Any, Any]
Exact = Any  # mpmath has no types
Real = type[np.floating[Any]]
ISAS = ("avx512", "avx2", "baseline")
PLANES: dict[str, Real] = {
    "f32": np.float32,
    "f64": np.float64,
    "c64": np.float32,
    "c128": np.float64,
}
BOUNDS = {"f": 2, "c": 8}


@dataclass
class Function:
    exact: Callable[..., Exact]
    lanes: str = "fc"  # real, complex, or p for real to complex
    operands: int = 1
    by_magnitude: bool = False  # for complex values; otherwise each part counts alone
    floor: Callable[..., float] | None = None  # near zeros, ulps are those of this size


def logaddexp(a: Exact, b: Exact) -> Exact:
    return max(a, b) + mp.log1p(mp.exp(-abs(a - b)))


def erfc(x: Exact) -> Exact:
    return mp.erfc(max(min(x, 30), -30))


HAVE_CUTS = ("sqrt", "rsqrt", "log", "pow", "asin", "acos", "atan")
PLAIN = "sqrt exp log log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
FUNCTIONS = {name: Function(getattr(mp, name)) for name in PLAIN.split()} | {
    "log2": Function(lambda z: mp.log(z) / mp.ln2),
    "rsqrt": Function(lambda z: 1 / mp.sqrt(z)),
    "exp2": Function(lambda z: mp.exp(z * mp.ln2), by_magnitude=True),
    "expm1": Function(mp.expm1, by_magnitude=True),
    "sigmoid": Function(lambda z: 1 / (1 + mp.exp(-z)), by_magnitude=True),
    "sinc": Function(mp.sincpi, by_magnitude=True),
    "sign": Function(mp.sign, "c"),
    "mul": Function(lambda z, w: z * w, "c", 2, by_magnitude=True),
    "div": Function(lambda z, w: z / w, "c", 2, by_magnitude=True),
    "pow": Function(lambda z, w: mp.exp(w * mp.log(z)), "fc", 2, by_magnitude=True),
    "polar": Function(lambda radius, angle: radius * mp.expj(angle), "p", 2),
    "hypot": Function(mp.hypot, "f", 2),
    "atan2": Function(mp.atan2, "f", 2),
    "logaddexp": Function(logaddexp, "f", 2, floor=lambda a, b: max(abs(max(a, b)), 1)),
    "erf": Function(mp.erf, "f"),
    "erfc": Function(erfc, "f"),
    "lgamma": Function(lambda x: mp.loggamma(x).real, "f", floor=lambda _: 1),
    "factorial": Function(mp.factorial, "f"),
}


class Kernels:
    def __init__(self, program: str) -> None:
        self.program = program

    def apply(self, name: str, lane: str, planes: Array, outputs: int) -> Iterator[Array]:
        """The result's planes, from each instruction set in turn."""
        planes = np.ascontiguousarray(planes, PLANES[lane])
        command = [self.program, name, lane, *map(str, (planes.shape[1], len(planes), outputs))]
        for isa in ISAS:
            environment = os.environ | {"TCALC_ISA": isa}
            raw = subprocess.check_output(command, input=planes.tobytes(), env=environment)
            yield np.frombuffer(raw, planes.dtype).reshape(outputs, -1)


def numbers(rng: np.random.Generator, real: Real, count: int) -> Array:
    """Ordinary numbers, ones of every exponent, and ones near where functions are delicate."""
    info = np.finfo(real)
    lowest, digits = info.minexp - info.nmant, info.nmant + 2
    nudge = 1 + rng.normal(size=count) * 2.0 ** -rng.uniform(0, digits, count)
    kinds = [
        rng.uniform(0, 1, count),
        rng.uniform(0, 4, count),
        2.0 ** rng.uniform(-12, 12, count),
        2.0 ** rng.uniform(0, digits, count),
        2.0 ** rng.uniform(lowest, info.maxexp, count),
        2.0
        ** (rng.choice([lowest, info.minexp, info.maxexp - 3], count) + rng.uniform(0, 3, count)),
        nudge,
        rng.integers(1, 1000, count) * (np.pi / 2),
        rng.integers(1, 40, count) / 2,
        math.log(info.max) * rng.uniform(0.97, 1.07, count) * rng.choice([0.5, 1, 2], count),
    ]
    chosen = np.choose(rng.integers(len(kinds), size=count), kinds) * rng.choice([-1, 1], count)
    return np.asarray(np.clip(chosen, -info.max, info.max), real)


def complex_numbers(rng: np.random.Generator, real: Real, count: int) -> Array:
    """Also both sides of the axes, which hold the cuts, and unit circles about 0 and -1."""
    x, y = numbers(rng, real, count), numbers(rng, real, count)
    circle = np.exp(1j * rng.uniform(-np.pi, np.pi, count))
    kinds = [(x, y)] * 4 + [(x, y * 0), (x * 0, y), (circle.real, circle.imag)]
    kinds += [(circle.real - 1, circle.imag), tuple(rng.normal(size=(2, count)))]
    return np.asarray(np.choose(rng.integers(len(kinds), size=count), np.array(kinds)), real)


def arguments(name: str, lane: str, count: int) -> Array:
    rng, real = np.random.default_rng(list((name + lane).encode())), PLANES[lane]
    make = complex_numbers if lane[0] == "c" else numbers
    planes = np.vstack([make(rng, real, count) for _ in range(FUNCTIONS[name].operands)])
    if name == "pow" and lane[0] == "f":
        planes[0] = abs(planes[0])
        planes[1, ::2] = (
            rng.uniform(-1, 1, count) * math.log(np.finfo(real).max) / np.log(planes[0])
        )[::2]
    if name == "pow" and lane[0] == "c":
        planes[2:] = np.where(abs(planes[2:]) < 2.0**36, planes[2:], rng.normal(size=(2, count)))
    if name == "exp2" and lane[0] == "c":
        planes[1] = np.where(abs(planes[1]) < 2.0**50, planes[1], rng.normal(size=count))
    return planes[:, np.isfinite(planes).all(0)]


def exact_value(name: str, lane: str, point: list[float]) -> Exact:
    """None where the function has no finite value. The precision spans the arguments' exponents."""
    mp.prec = 200 + 2 * max(abs(math.frexp(x)[1]) for x in point)
    function, parts = FUNCTIONS[name], [mp.mpf(x) for x in point]
    if lane[0] == "c":
        if 0 in point and name.startswith(HAVE_CUTS):
            # mpmath has no signed zeros, so a zero becomes a number too small to matter.
            mp.prec += 3600
            parts = [mp.mpf(x) or mp.ldexp(math.copysign(1, x), -3400) for x in point]
        parts = [mp.mpc(re, im) for re, im in zip(parts[::2], parts[1::2], strict=True)]
    try:
        value = function.exact(*parts)
    except (ValueError, ZeroDivisionError, OverflowError):
        return None
    leaves_reals = function.lanes != "p" and lane[0] == "f" and mp.im(value) != 0
    return None if leaves_reals or not mp.isfinite(value) else value


def ulps(got: float, exact: Exact, size: Exact, real: Real) -> float:
    """The error in units of the last place of `size`. Infinity is one past the largest number."""
    info = np.finfo(real)
    beyond = mp.ldexp(1, info.maxexp)
    if math.isnan(got):
        return math.inf
    error = max(min(mp.mpf(got), beyond), -beyond) - max(min(exact, beyond), -beyond)
    exponent = max(mp.frexp(size)[1] - 1, info.minexp) if size else info.minexp
    return float(min(mp.ldexp(abs(error), info.nmant - exponent), 1e300))


def worst_error(kernels: Kernels, name: str, lane: str, count: int) -> tuple[float, str]:
    function, planes = FUNCTIONS[name], arguments(name, lane, count)
    outputs = 2 if lane[0] == "c" or function.lanes == "p" else 1
    results = list(kernels.apply(name, lane, planes, outputs))
    worst = (0.0, "")
    for index, point in enumerate(planes.T.tolist()):
        exact = exact_value(name, lane, point)
        is_pole = name in ("atanh", "atan", "log1p") and sorted(map(abs, point)) == [0, 1]
        if exact is None or is_pole:
            continue
        mp.prec = 120
        for part, wanted in enumerate([mp.re(exact), mp.im(exact)][:outputs]):
            size = abs(exact if function.by_magnitude else wanted)
            size = max(size, function.floor(*point)) if function.floor else size
            for isa, result in zip(ISAS, results, strict=True):
                error = ulps(float(result[part, index]), wanted, size, PLANES[lane])
                worst = max(worst, (error, f"{name} {lane} on {isa} at {point}"))
    return worst


def agrees(got: float, wanted: float, any_sign: bool = False) -> bool:
    """Zeros, infinities and nans must be the same, and other values close."""
    if any_sign:
        got, wanted = abs(got), abs(wanted)
    if wanted == 0 or not math.isfinite(wanted):
        return repr(got) == repr(wanted)
    return math.isclose(got, wanted, rel_tol=2e-15, abs_tol=5e-323)


@dataclass
class Case:
    name: str
    point: tuple[float, ...]
    wanted: tuple[float, ...]
    flags: str = ""


def special_cases() -> Iterator[Case]:
    values = [0.0, -0.0, 0.5, -0.5, 2.0, -2.0, math.inf, -math.inf, math.nan]
    for x, y in itertools.product(values, repeat=2):
        for name in [name for name in FUNCTIONS if hasattr(cmath, name)]:
            if name in ("acosh", "tan", "tanh") and math.isnan(x * y) and 0 in (x, y):
                continue  # C23 changed these, and so have newer Pythons and their test file
            try:
                z = cmath.rect(x, y) if name == "polar" else getattr(cmath, name)(complex(x, y))
                yield Case(name, (x, y), (z.real, z.imag))
            except ValueError:
                pass  # cmath raises where C99 gives a nan or a pole: its test file has those
    for name, function in FUNCTIONS.items():
        if "f" in function.lanes and hasattr(np, name) and name != "sinc":
            for point in itertools.product([*values, 1.0, -1.0, -3.0], repeat=function.operands):
                wanted = getattr(np, name)(
                    *np.array([point, point]).T
                )  # one exponent is special-cased
                yield Case(name, point, (float(wanted[0]),))


def published_cases(path: Path) -> Iterator[Case]:
    """CPython's cmath_testcases.txt, whose rect is polar here, and whose polar is left out."""
    for line in path.read_text().splitlines():
        if line.strip() and not line.startswith("--"):
            _, name, x, y, _, re, im, *flags = line.split()
            if name != "polar":
                name = "polar" if name == "rect" else name
                yield Case(name, (float(x), float(y)), (float(re), float(im)), " ".join(flags))


def disagreements(kernels: Kernels, cases: list[Case]) -> Iterator[str]:
    for name, outputs in sorted({(case.name, len(case.wanted)) for case in cases}):
        group = [case for case in cases if (case.name, len(case.wanted)) == (name, outputs)]
        lane = "c128" if outputs == 2 and name != "polar" else "f64"
        results = kernels.apply(name, lane, np.array([case.point for case in group]).T, outputs)
        for isa, result in zip(ISAS, results, strict=True):
            for case, got in zip(group, result.T.tolist(), strict=True):
                free = [f"ignore-{part}-sign" in case.flags for part in ("real", "imag")]
                if not all(map(agrees, got, case.wanted, free)):
                    yield f"{name} on {isa} at {case.point}: {got}, not {case.wanted}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built scripts/tools/apply_kernel.c")
    parser.add_argument("names", nargs="*", help="functions to measure; by default, all")
    parser.add_argument("--points", type=int, default=4000, help="for each function and dtype")
    parser.add_argument("--cmath", type=Path, help="also check CPython's cmath_testcases.txt")
    options = parser.parse_intermixed_args()
    kernels = Kernels(options.program)
    np.seterr(all="ignore")

    cases = [*special_cases(), *(published_cases(options.cmath) if options.cmath else [])]
    faults = list(disagreements(kernels, cases))
    print(f"{len(cases)} special cases, {len(faults)} disagreements\n")
    print("| function | float32 | float64 | complex64 | complex128 |\n|---|---|---|---|---|")
    for name in options.names or FUNCTIONS:
        cells, kinds = [], FUNCTIONS[name].lanes
        for lane in PLANES:
            if lane[0] not in kinds.replace("p", "c"):
                cells.append("")
                continue
            computed_in = {"c64": "f32", "c128": "f64"}[lane] if kinds == "p" else lane
            error, place = worst_error(kernels, name, computed_in, options.points)
            cells.append(f"{error:.2f}" if error < 1000 else f"{error:.0e}")
            if error > BOUNDS[lane[0]]:
                faults.append(f"{place}: {error:.3g} ulp")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
