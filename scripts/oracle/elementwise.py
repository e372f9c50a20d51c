"""Programs of one elementwise call."""

import re

from draw import ELEMENTWISE, EXACT, SUMMED, Draw, Tolerance
from kinds import kind

SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "div": "/", "floor_divide": "//", "remainder": "%"},
    **{"pow": "**", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{"bitwise_and": "&", "bitwise_or": "|", "bitwise_left_shift": "<<"},
    "bitwise_right_shift": ">>",
}

# Operands that are drawn again. A complex power loses as many digits as its angle has before the
# point, a remainder magnifies the rounding of 0.1, and the reference has no uint64 from 2^63.
WRAPS = r"^(?=.*uint64)(?=.*_int\d)"
UNFIT = {
    "pow": WRAPS + r"|^(?=.*(complex|j))(?=.*(extreme|inf|nan|(?<![:\[\d])(300|129|70000)))",
    **dict.fromkeys(("div", "floor_divide", "remainder", "fmod"), WRAPS + r"|\b0\.1\b"),
    **dict.fromkeys(("maximum", "minimum", "gcd", "lcm", "bitwise_right_shift"), WRAPS),
}


def pair(d: Draw) -> list[str]:
    shape = d.shape()
    return d.sample([d.tensor(shape), d.operand(shape)], 2)


@kind("real imag conj neg floor ceil trunc frac logical_not bitwise_not isnan isinf", EXACT)
@kind("isfinite relu view_as_real", EXACT)
@kind("abs abs2 angle cis sgn sign square reciprocal deg2rad rad2deg sqrt rsqrt exp", ELEMENTWISE)
@kind("exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh", ELEMENTWISE)
@kind("asinh acosh atanh erf erfc", ELEMENTWISE)
def unary(d: Draw, name: str) -> str:
    return d.call(name, d.tensor(d.shape(), flavour=d.pick("plain", "whole", "extreme")))


@kind("sigmoid sinc lgamma digamma factorial gelu", SUMMED)
def special(d: Draw, name: str) -> str:
    x = d.tensor(d.shape(), flavour="positive" if name == "factorial" else None)
    if name == "gelu":
        return d.call(name, x, approximate=d.word("none", "tanh"))
    return d.call(name, x)


@kind("eq ne lt le gt ge maximum minimum logical_and logical_or logical_xor copysign", EXACT, 2)
@kind("complex equal", EXACT)
@kind("pow", Tolerance(1, 32, False), 4)  # PyTorch's complex power is exp(y * log(x))
@kind("add sub mul div floor_divide remainder fmod", ELEMENTWISE, 4)
@kind("hypot atan2 polar", ELEMENTWISE)
def binary(d: Draw, name: str) -> str:
    d.flavour = d.pick(
        "plain", "whole", "positive", "whole" if name in ("gcd", "lcm") else "extreme"
    )
    x, other = pair(d)
    while name in UNFIT and re.search(UNFIT[name], " ".join([*d.statements, x, other])):
        d.statements.clear()
        d.dtype = d.any_dtype()
        x, other = pair(d)
    if name in SYMBOLS and d.flag():
        return f"({x}) {SYMBOLS[name]} ({other})"
    if name == "div":
        return d.call(name, x, other, rounding_mode=d.word("floor", "trunc"))
    return d.call(name, x, other)


@kind("bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift gcd lcm", EXACT)
def integer_binary(d: Draw, name: str) -> str:
    while "int" not in d.dtype and d.chance(0.8):
        d.dtype = d.any_dtype()
    return binary(d, name)


@kind("rsub logaddexp lerp", SUMMED)
def cancelling(d: Draw, name: str) -> str:
    if name == "lerp":
        shape = d.shape()
        return d.call(name, d.tensor(shape), d.operand(shape), d.pick(0, 0.25, 1, d.tensor(shape)))
    if name == "rsub":
        return d.call(d.pick("add", "sub", "rsub"), *pair(d), alpha=d.pick(2, 3, 0.5))
    d.flavour = d.pick("plain", "holed")
    return d.call(name, *pair(d))


@kind("clamp where", EXACT, 2)
def selection(d: Draw, name: str) -> str:
    d.flavour = d.pick("plain", "whole", "extreme")
    shape = d.shape()
    if name == "clamp":
        return d.call(name, d.tensor(shape), min=d.operand(shape), max=d.operand(shape))
    condition = d.tensor(d.broadcastable(shape), "bool", "plain")
    if d.chance(0.2):
        return f"{d.tensor(shape)}.where({condition}, {d.operand(shape)})"
    return d.call(name, condition, d.operand(shape), d.operand(shape))


@kind("round", ELEMENTWISE)
def rounding(d: Draw, name: str) -> str:
    x = d.tensor(d.shape(), flavour="extreme" if "int" in d.dtype else d.pick("plain", "holed"))
    return d.call(name, x, decimals=d.randint(-2, 2))


@kind("nan_to_num", EXACT)
def replacing(d: Draw, name: str) -> str:
    return d.call(name, d.tensor(d.shape(), flavour="extreme"), nan=2.5, posinf=9, neginf=-9)


@kind("isclose allclose", EXACT)
def closeness(d: Draw, name: str) -> str:
    d.flavour = d.pick("whole", "holed")
    return d.call(name, *pair(d), rtol=d.pick(0, 0.5), atol=d.pick(0, 1, 8), equal_nan=d.flag())


@kind("to tensor", EXACT, 3)
def conversion(d: Draw, name: str) -> str:
    x, dtype = d.tensor(d.shape(), flavour=d.pick("plain", "extreme")), d.any_dtype()
    if name == "tensor":
        return d.call(name, d.pick(x, x, d.bare()), dtype=dtype)
    return d.pick(f"{x}.to({dtype})", f"{dtype}({x})", f"{x}.{dtype}()")


@kind("view_as_complex", EXACT)
def joining_parts(d: Draw, name: str) -> str:
    return d.call(name, d.tensor((*d.shape(0, 4), 2)))
