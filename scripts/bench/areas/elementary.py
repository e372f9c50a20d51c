"""Elementary functions, real and complex, and the divisions that give whole numbers."""

from rows import COMPLEX, REAL, Expression, Row

SIZE = 4_000_037
INPUTS = {
    "x": f"3 * randn({SIZE})",
    "y": f"randn({SIZE})",
    "positive": f"10 * rand({SIZE})",
    "unit": f"2 * rand({SIZE}) - 1",
    "above_one": f"1 + 9 * rand({SIZE})",
    "z": "randn(1_000_003)",
    "m": f"randint(-10**9, 10**9, {SIZE}, dtype=t)",
    "n": f"randint(1, 1000, {SIZE}, dtype=t)",
}


def calls(names: str, arguments: str) -> list[str]:
    return [f"{name}({arguments})" for name in names.split()]


OF_REALS = [
    *calls("exp exp2 expm1 sin cos tan atan sinh cosh tanh asinh sinc erf erfc", "x"),
    *calls("sqrt log log2 log10 log1p", "positive"),
    *calls("asin acos atanh", "unit"),
    *calls("atan2 hypot logaddexp", "x, y"),
    "acosh(above_one)",
    "positive ** y",
    "x % y",
]
LGAMMA = "gammaln(positive)"
OF_COMPLEX = calls("expm1 log1p sin cos tan sinh cosh asin acos atan asinh acosh atanh", "z")

ROWS: list[Row] = [
    *(Expression("real functions", code, INPUTS, 1, REAL) for code in OF_REALS),
    Expression("real functions", "lgamma(positive)", INPUTS, 1, REAL, numpy=LGAMMA, jax=LGAMMA),
    Expression("real functions", "sigmoid(x)", INPUTS, 1, REAL, numpy="expit(x)"),
    *(Expression("more complex functions", code, INPUTS, 3, COMPLEX) for code in OF_COMPLEX),
    *(
        Expression("more complex functions", code, INPUTS, 1, COMPLEX)
        for code in ("angle(z)", "z ** 2.5", "z ** 7")
    ),
    *(
        Expression("integer division", code, INPUTS, 1, ("int32", "int64"))
        for code in ("m // n", "m % n")
    ),
]
