"""Fits the polynomials of src/engine/math/polynomials.h, which `make polynomials` rewrites.

Each is the shortest whose error, weighted to be the relative error of the function that it serves,
is under its tolerance. A least-squares fit at Chebyshev nodes is within a hair of the minimax one.
Coefficients are rounded one at a time, and the later ones refitted to make up for it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

mp.prec = 400
NODES = 96
PRECISION = {32: 24, 64: 53}

Real = Any  # mpmath has no types
Function = Callable[[Real], Real]


@dataclass
class Fit:
    name: str
    meaning: str
    function: Function
    weight: Function
    low: float
    high: float
    tolerance: float = 0.12  # in units of 2^-precision
    widths: tuple[int, ...] = (32, 64)


def odd_tail(function: Function) -> Function:
    """p for which function(x) = x + x^3 p(x^2)."""
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def even_tail(function: Function) -> Function:
    """p for which function(x) = 1 + x^2 p(x^2)."""
    return lambda z: (function(mp.sqrt(z)) - 1) / z


def fifth_order(u: Real) -> Real:
    return (mp.re(odd_tail(mp.atanh)(u)) - mp.mpf(1) / 3) / u


def square(u: Real) -> Real:
    return u * u


def log_erfc(t: Real) -> Real:
    return mp.log(mp.erfc(1 + t))


def erfc_excess(t: Real) -> Real:
    x = 3 * (1 + t) / (1 - t)
    return ((1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1) / share(t)


def share(t: Real) -> Real:
    return (1 + t) / 2


ERFC = "(1 + 2x) exp(x^2) erfc(x) = 1 + q p(2q - 1), q = x / (x + 3)"
ODD, EVEN = "(x) = x + x^3 p(x^2)", "(x) = 1 + x^2 p(x^2)"
FITS = [
    Fit("exp_tail", "exp(x) = 1 + x + x^2 p(x)", lambda x: (mp.expm1(x) - x) / x**2, abs, -0.35,
        0.35, 0.3),
    Fit("sinh_tail", "sinh" + ODD, odd_tail(mp.sinh), abs, 0, 0.35**2),
    Fit("cosh_tail", "cosh" + EVEN, even_tail(mp.cosh), abs, 0, 0.35**2),
    Fit("tanh_tail", "tanh" + ODD, odd_tail(mp.tanh), abs, 0, 0.6**2, 0.4),
    Fit("atanh_tail", "atanh" + ODD, odd_tail(mp.atanh), abs, 0, 0.0295),
    Fit("atanh_fine", "atanh(x) = x + x^3/3 + x^5 p(x^2)", fifth_order, square, 0, 0.0295, 4e-4),
    Fit("atan_fine", "atan(x) = x - x^3/3 + x^5 p(-x^2)", fifth_order, square, -0.25, 0, 4e-3,
        (64,)),
    Fit("sin_tail", "sin" + ODD, odd_tail(mp.sin), abs, 0, 0.83**2, 0.2),
    Fit("cos_tail", "cos" + EVEN, even_tail(mp.cos), abs, 0, 0.83**2),
    Fit("sinc_tail", "sinc" + EVEN, even_tail(mp.sincpi), abs, 0, 0.25),
    Fit("atan_tail", "atan" + ODD, odd_tail(mp.atan), abs, 0, 0.25),
    Fit("asin_tail", "asin" + ODD, odd_tail(mp.asin), abs, 0, 0.25, 0.2),
    Fit("erf_near", "erf(x) = x + x p(x^2)", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda _: 1, 0, 1, 0.3),
    Fit("erf_far", "erfc(1 + x) = exp(p(x))", log_erfc, lambda t: mp.erfc(1 + t), 0, 3, 0.3, (32,)),
    Fit("erf_far", "erfc(1 + x) = exp(p(x))", log_erfc, lambda t: mp.erfc(1 + t), 0, 5, 0.3, (64,)),
    Fit("erfc_excess", ERFC, erfc_excess, share, -1, 0.55, 0.3, (32,)),
    Fit("erfc_excess", ERFC, erfc_excess, share, -1, 0.81, 0.3, (64,)),
]  # fmt: skip


def rounded(value: Real, width: int) -> Real:
    with mp.workprec(PRECISION[width]):
        return +value


def solve(fit: Fit, width: int) -> list[Real]:
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    wanted = [fit.function(x) * fit.weight(x) for x in nodes]
    columns: list[list[Real]] = []
    for length in count(1):
        columns.append([x ** (length - 1) * fit.weight(x) for x in nodes])
        gram = mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns])
        missing, coefficients = wanted, []
        for first in range(length):
            moments = mp.matrix([mp.fdot(column, missing) for column in columns[first:]])
            coefficients.append(rounded(mp.lu_solve(gram[first:, first:], moments)[0], width))
            missing = [
                rest - coefficients[-1] * term
                for rest, term in zip(missing, columns[first], strict=True)
            ]
        if max(map(abs, missing)) < fit.tolerance * 2.0 ** -PRECISION[width]:
            break
    return coefficients


def definition(fit: Fit, width: int) -> str:
    real = "float" if width == 32 else "double"
    terms = [f"{float(c):.8e}f" if width == 32 else f"{float(c):.16e}" for c in solve(fit, width)]
    return (
        f"/* {fit.meaning}, for p on [{fit.low:.4g}, {fit.high:.4g}]. */\n"
        f"QUICK {real} {fit.name}_f{width}({real} x)\n{{\n"
        f"    const {real} terms[] = {{{', '.join(terms)}}};\n"
        f"    return polynomial_f{width}(x, terms, {len(terms)});\n}}\n"
    )


if __name__ == "__main__":
    print("/* The polynomials of the quick forms. Written by scripts/polynomials.py. */")
    print('#pragma once\n\n#include "engine/math/pair.h"\n')
    print("\n".join(definition(fit, width) for fit in FITS for width in fit.widths), end="")
