"""Writes elementary_values.h from mpmath. Run it with scripts/ on PYTHONPATH."""

import math

from accuracy import FUNCTIONS, exact_value
from mpmath import mp

# Each gives the arguments of a unary function, and with the next one those of a binary function.
REAL = [[0.375], [2**-30], [-0.9375], [22.5], [1e200]]
COMPLEX = [[0.75, -1.25], [-2.0, -0.0], [1.0, 2**-33], [-3e-310, 4e-310], [710.0, 2.25]]
DELICATE = {
    ("pow", "c"): [
        [0.6, 0.8, 1e9, 0.5],
        [1.0, 1e-10, 1e12, 0.0],
        [1.5, -0.25, 700.5, 3.0],
        [19.0, 0.0, -0.5, 15000.0],
    ],
    ("div", "c"): [[1.763487982425988e-296, 0.0, 0.0, -2.5e-323]],
    ("exp", "c"): [[10.5, -1e-323]],
    ("rsqrt", "c"): [[-2.5742540577987234e-11, -2e-323]],
    ("log1p", "c"): [[-0.4, 0.8]],
    ("tanh", "f"): [[-0.21927111073630312]],
}


def text(number: float) -> str:
    return repr(number).replace("inf", "INFINITY")


print("/* Correctly rounded values from mpmath. Written by elementary_values.py. */")
print("#pragma once\n\n/* clang-format off */\nstatic const Case rounded_cases[] = {")
for name, function in FUNCTIONS.items():
    for kind in function.lanes:
        lane, points = ("c128", COMPLEX) if kind == "c" else ("f64", REAL)
        if function.operands == 2:
            points = [a + b for a, b in zip(points, points[1:] + points[:1], strict=True)]
        for point in points + DELICATE.get((name, kind), []):
            value = exact_value(name, lane, point)
            if value is not None and (name, kind, point[0]) != ("pow", "f", -0.9375):
                parts = [float(mp.re(value)), float(mp.im(value))][: 1 if kind == "f" else 2]
                assert not any(map(math.isnan, parts))
                inputs, outputs = (", ".join(map(text, row)) for row in (point, parts))
                print(
                    f"    {{OP_{name.upper()}, LANE_{lane.upper()}, {{{inputs}}}, {{{outputs}}}}},"
                )
print("};\n/* clang-format on */")
