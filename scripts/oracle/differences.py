"""The reference: PyTorch, and every way in which tcalc differs from it on purpose.

A difference is modelled, so that its values are still checked; the few that cannot be are in
EXCUSES. docs/numpy-and-pytorch.md tells users of each.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import scipy.linalg
import scipy.signal
import scipy.special
import torch
from pools import DTYPES, to_numpy
from torch import Tensor

Value = Any  # whatever a program can compute: a tensor, a number, a tuple, a dtype, a function
Function = Callable[..., Value]


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The kinds of program, words from the complaint, and why that is as it should be.
EXCUSES = [
    ("grad (hypot|pow)", "PyTorch .?nan", "at (0, 0) the gradient is 0, as that of abs is"),
    ("grad nan_to_num", "PyTorch.*automatic differentiation", "each part has its gradient"),
    ("grad scatter_add", "PyTorch.*invalid gradient", "what is not scattered has gradient 0"),
    (
        "rsub",
        "PyTorch.*(alpha must not be|cannot hold|holds both|bool)",
        "alpha promotes like any factor",
    ),
    ("adjoint", "PyTorch.*only supported on matrices", "a vector gives its conjugate, as with x.H"),
    ("quantile|median", "PyTorch.*must be non-empty", "what has no elements gives nan or nothing"),
    ("(vector_|matrix_)?norm", "PyTorch.*empty|non-zero size", "there are no norms to take"),
    (
        "unique|repeat_interleave|index_select|roll|norm",
        "PyTorch.*(has no dimensions|range of .-1, 0.|Index to scalar|Got 0D)",
        "a number serves as a vector of 1",
    ),
    (
        "a?max|a?min|arg.*|cumm..|sort|topk|searchsorted",
        "tcalc.*have no order",
        "complex numbers are refused even where there are too few to order",
    ),
    (
        "unique",
        "PyTorch.*(not implemented for 'Complex|0 sized dim)",
        "there are no elements to order",
    ),
    (
        "eq|ne|[lg][te]|equal|.*close|clamp|logaddexp|hypot|atan2|copysign|div|lerp|polyfit|polar|complex|searchsorted",
        "no integer dtype holds",
        "uint64 and signed integers meet only if either is converted first",
    ),
    (".*fft.*", "PyTorch.*MKL.*Inconsistent configuration", "MKL takes no empty batch"),
    ("take_along_dim", "tcalc.*index .* out of range", "PyTorch wraps it around"),
    ("stft", "PyTorch.*other non-zero dimensions", "an empty batch gives an empty result"),
    ("solve", "PyTorch.*XA = B", "with left=False, B is never taken for a batch of vectors"),
    (
        "grad std",
        r"tcalc has -?0(j|\.0),",
        "of equal elements, PyTorch follows its rounding errors",
    ),
    ("cumm..", "tcalc.*dim .* out of range", "PyTorch does not check the dim of an empty tensor"),
    ("(log_)?softmax", "tcalc.*not defined for complex", "nor its dtype"),
]

STACKS = names("hstack vstack column_stack")
COMPARISONS = names("eq ne lt le gt ge equal isclose allclose")
FACTORISATIONS = names("""inv pinv matrix_rank det slogdet matrix_exp sqrtm logm cholesky lu qr svd
    svdvals eig eigvals eigh eigvalsh cond solve solve_triangular lstsq""")

# Integers and booleans turn floating here, where PyTorch refuses many of them.
TURNS_FLOATING = FACTORISATIONS | names("""complex polar cis view_as_complex true_divide lerp frac
    copysign hypot atan2 logaddexp factorial gelu softmax log_softmax mean nanmean var std cov
    corrcoef median quantile histc trapezoid norm vector_norm matrix_norm stft lfilter unwrap interp
    polyfit""")

# How many leading operands are promoted to one dtype. PyTorch does so in arithmetic, but asks for
# equal dtypes in products and solvers, and takes bare numbers only here and there.
PROMOTES = {
    **dict.fromkeys(COMPARISONS, 2),
    **dict.fromkeys(
        names("""add sub rsub mul div true_divide floor_divide remainder fmod pow maximum minimum
        copysign hypot gcd lcm atan2 logaddexp complex polar bitwise_and bitwise_or bitwise_xor
        bitwise_left_shift bitwise_right_shift matmul mm bmm mv dot vdot inner
        outer kron cross tensordot solve solve_triangular lstsq convolve correlate polyval polyfit
        choose searchsorted"""),
        2,
    ),
    **dict.fromkeys(names("clamp lerp lfilter interp"), 3),
    **dict.fromkeys(names("cat stack hstack vstack column_stack einsum meshgrid"), 64),
}

# Every function takes every dtype: the small floats are computed in 32 bits and rounded once.
STAND_INS = {
    torch.float16: torch.float32,
    torch.bfloat16: torch.float32,
    torch.complex32: torch.complex64,
    **dict.fromkeys((torch.uint16, torch.uint32, torch.uint64), torch.int64),
}
COUNTS = names("argmax argmin argsort count_nonzero nonzero searchsorted bincount matrix_rank")
ACCUMULATES = names("sum prod nansum cumsum cumprod trace")


def is_inexact(dtype: torch.dtype) -> bool:
    return bool(dtype.is_floating_point or dtype.is_complex)


def category(dtype: torch.dtype) -> int:
    return 3 if dtype.is_complex else 2 if dtype.is_floating_point else int(dtype != torch.bool)


def dtype_of(x: Value) -> torch.dtype:
    if isinstance(x, Tensor):
        return x.dtype
    real = torch.get_default_dtype()
    return {bool: torch.bool, int: torch.int64, float: real, complex: real.to_complex()}[type(x)]


def promote_types(a: torch.dtype, b: torch.dtype) -> torch.dtype:
    """uint16, uint32 and uint64 with another integer give the smallest dtype that holds both."""
    if a == b or STAND_INS.get(a) != torch.int64 != STAND_INS.get(b):
        return torch.promote_types(a, b)
    if category(a) != category(b):
        return max(a, b, key=category)
    low, high = min(torch.iinfo(t).min for t in (a, b)), max(torch.iinfo(t).max for t in (a, b))
    for dtype in (torch.uint16, torch.uint32, torch.uint64, torch.int32, torch.int64)[
        3 * (low < 0) :
    ]:
        if high <= torch.iinfo(dtype).max:
            return dtype
    raise TypeError("no integer dtype holds both")


def result_type(operands: list[Value]) -> torch.dtype:
    """torch.result_type, for any number of operands."""
    ranks: list[list[torch.dtype]] = [[], [], []]
    for x in operands:
        ranks[2 if not isinstance(x, Tensor) else x.ndim == 0].append(dtype_of(x))
    if any(is_inexact(dtype) for rank in ranks for dtype in rank):
        ranks = [[t if is_inexact(t) else torch.bool for t in rank] for rank in ranks]
    result, *lower = [reduce(promote_types, rank) for rank in ranks if rank]
    lower = [max(lower, key=category)] if lower else []
    if lower and category(lower[0]) > category(result):
        if result.is_floating_point:
            return torch.result_type(torch.ones(1, dtype=result), 1j)
        return lower[0]
    return result


def convert(x: Value, dtype: torch.dtype) -> Tensor:
    """A bare integer must fit. Floats saturate on the way to an integer, and nan gives 0."""
    if not isinstance(x, Tensor):
        limits = torch.iinfo(dtype) if type(x) is int and category(dtype) == 1 else None
        if limits and not limits.min <= x <= limits.max:
            raise OverflowError("the dtype cannot hold this integer")
        x = torch.from_numpy(np.array(x))
    if is_inexact(x.dtype) and category(dtype) == 1:
        whole, limits = to_numpy(x).real.astype(np.longdouble), torch.iinfo(dtype)
        whole = np.clip(np.nan_to_num(whole), limits.min, limits.max)
        return torch.from_numpy(np.asarray(whole).astype(str(dtype).removeprefix("torch.")))
    return x.to(dtype)


def narrow(name: str, result: Value, dtype: torch.dtype) -> Value:
    """Takes a result from the stand-in of a dtype back to that dtype."""
    if isinstance(result, tuple):
        first = 1 if name in ("topk", "unique") else len(result)
        return (*(narrow(name, item, dtype) for item in result[:first]), *result[first:])
    if not isinstance(result, Tensor):
        return result
    if not is_inexact(dtype):
        keeps = name in COUNTS or (name in ACCUMULATES and dtype != torch.uint64)
        return result.to(dtype) if result.dtype == torch.int64 and not keeps else result
    if result.dtype == torch.complex64:
        return result if dtype == torch.bfloat16 else result.to(torch.complex32)
    return result.to(dtype.to_real()) if result.dtype == torch.float32 else result


def common_dtype(name: str, operands: list[Value]) -> torch.dtype:
    if name in COMPARISONS and all(category(dtype_of(x)) < 2 for x in operands):
        return torch.int64  # comparisons of integers are exact
    if name in TURNS_FLOATING and not any(is_inexact(dtype_of(x)) for x in operands):
        return torch.get_default_dtype()
    dtype = result_type(operands)
    if name in ("complex", "polar", "view_as_complex"):
        given = {x.dtype for x in operands if isinstance(x, Tensor) and is_inexact(x.dtype)}
        if len(given) > 1 or dtype == torch.bfloat16 or dtype.is_complex:
            raise TypeError("the parts need one floating dtype")
    return dtype


def call(name: str, *arguments: Value, **keywords: Value) -> Value:
    if name in DTYPES:
        return convert(arguments[0], getattr(torch, name))
    if name in REWRITES:
        return REWRITES[name](*arguments, **keywords)
    return promote_and_call(name, *arguments, **keywords)


def promote_and_call(name: str, *arguments: Value, **keywords: Value) -> Value:
    function = MODELS.get(name) or find(name)
    count = PROMOTES.get(name, 1)
    operands = [x for x in arguments[:count] if x is not None]
    asked = keywords.get("dtype")
    if name in BARE and not any(isinstance(x, Tensor) for x in operands):
        return BARE[name](*arguments)
    if name not in PROMOTES and not isinstance(arguments[0], Tensor):
        if asked not in STAND_INS:
            return function(*arguments, **keywords)
        return function(*arguments, **keywords | {"dtype": STAND_INS[asked]}).to(asked)
    dtype = common_dtype(name, operands)
    wide = STAND_INS.get(dtype, dtype)
    promoted = [x if x is None else convert(x, dtype).to(wide) for x in arguments[:count]]

    def widened(x: Value) -> Value:
        return x.to(wide) if isinstance(x, Tensor) and x.dtype == dtype else x

    rest = map(widened, arguments[count:])
    result = function(*promoted, *rest, **{key: widened(x) for key, x in keywords.items()})
    result = tuple(result) if isinstance(result, list | tuple) else result
    return result if wide == dtype or asked else narrow(name, result, dtype)


def find(name: str) -> Function:
    """Where there are two forms, tcalc has that of torch.linalg."""
    linalg = () if name in ("diagonal", "tensordot", "matmul", "polar") else (torch.linalg,)
    places = (torch.fft, *linalg, torch, torch.func, torch.nn.functional, Tensor)
    function: Function = next(getattr(place, name) for place in places if hasattr(place, name))
    return function


def positions(x: Tensor, index: Value) -> Tensor:
    """Indexing is NumPy's."""
    items = index if isinstance(index, tuple) else (index,)
    items = tuple(
        np.array(i.tolist(), str(i.dtype)[6:]).reshape(i.shape) if isinstance(i, Tensor) else i
        for i in items
    )
    return torch.from_numpy(np.array(np.arange(x.numel()).reshape(x.shape)[items]))


def get_item(x: Value, index: Value) -> Value:
    if isinstance(x, tuple) or (isinstance(index, slice) and index.step is None):
        return x[index]
    return x.to(STAND_INS.get(x.dtype, x.dtype)).reshape(-1)[positions(x, index)].to(x.dtype)


def keep_category(x: Tensor, value: Value) -> Tensor:
    """In place, a value of a higher category is an error, even where PyTorch would truncate it."""
    if category(dtype_of(value)) > category(x.dtype):
        raise TypeError("a tensor is never promoted in place")
    return convert(value, x.dtype)


def set_item(x: Tensor, index: Value, value: Value) -> Tensor:
    places, value, wide = (
        positions(x, index),
        keep_category(x, value),
        STAND_INS.get(x.dtype, x.dtype),
    )
    while value.ndim > places.ndim and value.shape[0] == 1:
        value = value[0]
    values = value.to(wide).expand(places.shape).reshape(-1)
    flat = x.to(wide).reshape(-1).index_put((places.reshape(-1),), values)
    return flat.reshape(x.shape).to(x.dtype)


def assign_in_place(old: Value, new: Value) -> Value:
    if not isinstance(old, Tensor):
        return new
    if old.shape != new.shape:
        raise ValueError("a tensor never grows in place")
    return keep_category(old, new)


def packed(x: Tensor) -> Tensor:
    """For the functions of PyTorch that fail on some strides."""
    return x.clone(memory_format=torch.contiguous_format)


def values_alone(function: Function) -> Function:
    def values(*arguments: Value, **keywords: Value) -> Tensor:
        result = function(*arguments, **keywords)
        return result[0] if isinstance(result, tuple) else result

    return values


def extreme(name: str) -> Function:
    """Of booleans these are `any` and `all`, which have a value even for no elements."""
    of_flags, of_numbers = torch.any if "max" in name else torch.all, values_alone(find(name))
    return lambda x, *rest, **keywords: (of_flags if x.dtype == torch.bool else of_numbers)(
        x, *rest, **keywords
    )


def through_numpy(function: Function) -> Function:
    """Computes in 64 bits, and rounds to the dtype of the first operand."""

    def array(x: Value) -> Value:
        if not isinstance(x, Tensor):
            return x
        return to_numpy(
            x.to(torch.promote_types(x.dtype, torch.float64)) if is_inexact(x.dtype) else x
        )

    def model(*arguments: Value, **keywords: Value) -> Value:
        result = function(*map(array, arguments), **{key: array(x) for key, x in keywords.items()})
        dtype = (
            arguments[0].dtype if isinstance(arguments[0], Tensor) else torch.get_default_dtype()
        )
        if isinstance(result, tuple):
            return tuple(torch.from_numpy(np.array(item)).to(dtype) for item in result)
        return torch.from_numpy(np.array(result)).to(dtype)

    return model


def power(x: Tensor, exponent: Tensor) -> Tensor:
    if not is_inexact(x.dtype):
        if (exponent < 0).any() and torch.broadcast_tensors(x, exponent)[0].numel():
            raise ValueError("an integer to a negative power is always an error")
        return x**exponent if x.dtype != torch.bool else x | ~exponent
    return (
        torch.where((exponent == 0) & (x == 0), 1, x**exponent) if x.is_complex() else x**exponent
    )


def remainder(usual: Function, exact: Function, x: Tensor, other: Tensor) -> Tensor:
    """PyTorch's vector code gives nan where the quotient overflows."""
    if x.dtype.is_signed and not is_inexact(x.dtype):
        other = torch.where(other == -1, 1, other)  # the least integer over -1 would trap
    result = usual(x, other)
    if result.is_floating_point() and not result.requires_grad and result.isnan().any():
        return through_numpy(exact)(x, other)
    return result


def bincount(x: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """Weights give their dtype even if there are none."""
    totals = torch.bincount(x, weights, minlength)
    return totals if weights is None else totals.to(weights.dtype)


def polar(radius: Tensor, angle: Tensor) -> Tensor:
    """As in cmath, radius 0 gives 0 at any angle. PyTorch's gradient needs a positive radius."""
    angle = torch.where((radius == 0) & ~angle.isfinite(), 0, angle)
    return torch.complex(radius * angle.cos(), radius * angle.sin())


def median(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    low, high = (torch.quantile(x, 0.5, dim, keepdim, interpolation=i) for i in ("lower", "higher"))
    return (low + high) / 2


def pad(x: Tensor, pad: tuple[int, ...], mode: str = "constant", value: Value = None) -> Tensor:
    """Value mode works at any rank."""
    if mode == "constant":
        return torch.constant_pad_nd(x, pad, value or 0)
    for back, widths in enumerate(zip(pad[::2], pad[1::2], strict=True), 1):
        if widths == (0, 0):
            continue
        places = torch.arange(x.shape[-back], dtype=torch.float64)[None]
        x = x.index_select(-back, torch.nn.functional.pad(places, widths, mode)[0].long())
    return x


def in_dtype(name: str, x: Tensor, *rest: Value, dtype: Value = None, **keywords: Value) -> Tensor:
    """dtype= converts the operand first."""
    if dtype is None:
        return promote_and_call(name, x, *rest, **keywords)
    return promote_and_call(name, convert(x, dtype), *rest, **keywords).to(dtype)


def divide(x: Value, other: Value, rounding_mode: str | None = None) -> Value:
    if rounding_mode is None:
        return promote_and_call("true_divide", x, other)
    return promote_and_call("div", x, other, rounding_mode=rounding_mode)


def whole_quotient(x: Tensor, other: Tensor, rounding_mode: str = "floor") -> Tensor:
    """The least integer over -1 wraps, where PyTorch would trap."""
    if is_inexact(x.dtype) or not x.dtype.is_signed:
        return torch.div(x, other, rounding_mode=rounding_mode)
    sign = torch.where(other == -1, other, 1)
    return torch.div(x * sign, other * sign, rounding_mode=rounding_mode)


def raise_to(x: Value, exponent: Value) -> Value:
    """PyTorch too takes a root for these bare exponents, which shows at -inf and -0."""
    if isinstance(exponent, float) and abs(exponent) == 0.5:
        return call("sqrt" if exponent > 0 else "rsqrt", x)
    return promote_and_call("pow", x, exponent)


def summation(equation: str, *operands: Tensor) -> Value:
    result = promote_and_call("einsum", *operands, equation=equation)
    if len(operands) == 1 and operands[0].dtype in (torch.uint16, torch.uint32):
        sums = torch.einsum(equation, operands[0].byte()).dtype == torch.int64
        return torch.einsum(equation, operands[0].long()) if sums else result
    return result


def make_finite(x: Tensor, **replacements: float) -> Value:
    """The largest value is that of the dtype itself, not of its stand-in."""
    if x.dtype.is_floating_point:
        return torch.nan_to_num(x, **replacements)
    return promote_and_call("nan_to_num", x, **replacements)


def on_integers(function: Function) -> Function:
    """Booleans are multiplied as integers, and a sum of them is their `or`."""

    def model(*operands: Value, **keywords: Value) -> Tensor:
        if operands[0].dtype != torch.bool:
            return function(*operands, **keywords)
        return (
            function(*(x.long() if isinstance(x, Tensor) else x for x in operands), **keywords) != 0
        )

    return model


def on_flags(name: str) -> Function:
    """Booleans are ordered as 0 and 1."""

    def model(x: Tensor, *rest: Value, **keywords: Value) -> Value:
        result = find(name)(x.byte() if x.dtype == torch.bool else x, *rest, **keywords)
        return (result[0].to(x.dtype), result[1]) if name == "topk" else result

    return model


def rounded(x: Tensor, decimals: int = 0) -> Tensor:
    """Integers are rounded as in Python, and saturate."""
    if is_inexact(x.dtype):
        return promote_and_call("round", x, decimals=decimals)
    low, high = (
        (0, 1) if x.dtype == torch.bool else (torch.iinfo(x.dtype).min, torch.iinfo(x.dtype).max)
    )
    values = [min(max(round(n, decimals), low), high) for n in x.flatten().tolist()]
    return torch.tensor(values, dtype=x.dtype).reshape(x.shape)


def matrix_power(a: Tensor, n: int) -> Tensor:
    return on_integers(torch.linalg.matrix_power)(a, n) if n >= 0 else (a * 1.0).matrix_power(n)


def contract(*operands: Tensor, equation: str) -> Tensor:
    """A product keeps its dtype, where PyTorch's depends on the order in which it sums."""
    dtype = operands[0].dtype
    if len(operands) == 1 or is_inexact(dtype):
        return torch.einsum(equation, *operands)
    return torch.einsum(equation, *(x.long() for x in operands)).to(dtype)


def like(function: str, x: Tensor, *rest: Value, dtype: torch.dtype | None = None) -> Tensor:
    return call(function, tuple(x.shape), *rest, dtype=dtype or x.dtype)


def each_matrix(function: Function) -> Function:
    return through_numpy(lambda a: np.vectorize(function, signature="(n,n)->(n,n)")(a))


# Bare numbers alone calculate as Python's do.
BARE: dict[str, Function] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "true_divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "pow": operator.pow,
    "abs": abs,
    "bitwise_and": operator.and_,
    "bitwise_left_shift": operator.lshift,
    "bitwise_right_shift": operator.rshift,
    **{name: getattr(operator, name) for name in names("eq ne lt le gt ge")},
}

# Called with their arguments as they are.
REWRITES: dict[str, Function] = {
    "range": range,
    "to": convert,
    "tensor": lambda x, dtype=None: convert(x, dtype or dtype_of(x)),
    "full": lambda size, value, dtype=None: convert(value, dtype or dtype_of(value)).expand(size),
    "div": divide,
    "round": rounded,
    "pow": raise_to,
    "einsum": summation,
    "nan_to_num": make_finite,
    "neg": lambda x: promote_and_call("neg", x) if isinstance(x, Tensor) else -x,
    "where": lambda condition, x, other: promote_and_call("choose", x, other, condition),
    "cat": lambda parts, dim=0: promote_and_call("cat", *parts, dim=dim),
    "stack": lambda parts, dim=0: promote_and_call("stack", *parts, dim=dim),
    **{name: lambda parts, name=name: promote_and_call(name, *parts) for name in STACKS},
    "masked_fill": lambda x, mask, value: call("where", mask, keep_category(x, value), x),
    "clamp": lambda x, min=None, max=None: promote_and_call("clamp", x, min, max),
    **{f"{name}_like": partial(like, name) for name in ("zeros", "ones", "full")},
    **{
        name: partial(in_dtype, name)
        for name in names("sum prod mean nansum nanmean cumsum cumprod softmax log_softmax")
    },
    **{
        name: lambda *operands, name=name: find(name)(*(convert(x, torch.bool) for x in operands))
        for name in names("logical_and logical_or logical_xor logical_not")
    },
}

# Called with their operands promoted.
MODELS: dict[str, Function] = {
    "choose": lambda x, other, condition: torch.where(convert(condition, torch.bool), x, other),
    "cat": lambda *parts, dim: torch.cat(parts, dim),
    "stack": lambda *parts, dim: torch.stack(parts, dim),
    **{name: lambda *parts, name=name: find(name)(parts) for name in STACKS},
    "einsum": contract,
    "T": lambda x: x.permute(tuple(reversed(range(x.ndim)))),
    "mT": lambda x: x.mT,
    "mH": lambda x: x.mH,
    "shape": lambda x: tuple(x.shape),
    "imag": lambda x: x.imag if x.is_complex() else torch.zeros_like(x),
    "abs2": lambda x: (x * x.conj()).real,
    "cis": lambda x: torch.exp(1j * x) if x.is_complex() else torch.complex(x.cos(), x.sin()),
    **dict.fromkeys(("sign", "sgn"), lambda x: torch.where(x.isnan(), x, x.sgn())),
    "view_as_real": lambda z: torch.view_as_real(z.resolve_conj()),
    "view_as_complex": lambda x: torch.view_as_complex(packed(x)),
    "pow": power,
    "factorial": through_numpy(lambda x: scipy.special.gamma(x.astype(float, casting="safe") + 1)),
    **{name: values_alone(find(name)) for name in names("sort cummax cummin")},
    **{name: extreme(name) for name in names("max min amax amin")},
    **{name: on_flags(name) for name in names("argmax argmin topk")},
    **{name: on_integers(find(name)) for name in names("relu floor ceil trunc abs clamp")},
    "deg2rad": lambda x: x * (torch.pi / 180),
    "rad2deg": lambda x: x * (180 / torch.pi),
    "isclose": lambda *pair, **options: torch.isclose(*torch.broadcast_tensors(*pair), **options),
    "allclose": lambda *pair, **options: MODELS["isclose"](*pair, **options).all(),
    "nansum": lambda x, **options: (torch.sum if x.is_complex() else torch.nansum)(x, **options),
    "nanmean": lambda x, **options: (torch.mean if x.is_complex() else torch.nanmean)(x, **options),
    "unfold": Tensor.unfold,
    "matrix_power": matrix_power,
    "matrix_exp": lambda a: torch.linalg.matrix_exp(packed(a)),
    "quantile": lambda x, q, **options: torch.quantile(x, convert(q, x.dtype), **options),
    "hessian": lambda f, argnums: torch.func.jacrev(torch.func.jacrev(f, argnums), argnums),
    "interp": through_numpy(lambda x, xp, fp, **ends: np.interp(x.real, xp.real, fp, **ends)),
    "median": median,
    "pad": pad,
    "take_along_dim": lambda x, at, dim=None: packed(x).take_along_dim(packed(at), dim),
    "bincount": bincount,
    "polar": polar,
    "copysign": lambda x, other: x.copysign(
        other.nan_to_num(1)
    ),  # PyTorch's bfloat16 nan is negative
    "gcd": lambda x, other: torch.gcd(x, other).abs(),  # also beside the least integer
    "lcm": lambda x, other: torch.lcm(x, other).abs(),  # also where it wraps
    "kron": lambda x, other: torch.kron(packed(x), packed(other)),
    "searchsorted": lambda *pair, **options: torch.searchsorted(
        *(x.byte() if x.dtype == torch.bool else x for x in pair), **options
    ),
    "div": whole_quotient,
    "floor_divide": whole_quotient,
    "norm": lambda x, **options: (torch.norm if "p" in options else torch.linalg.norm)(
        x, **options
    ),
    "fmod": partial(remainder, torch.fmod, np.fmod),
    "remainder": partial(remainder, torch.remainder, np.remainder),
    "trace": lambda x: x.diagonal(0, -2, -1).sum(-1),
    "vdot": on_integers(lambda x, other: torch.vdot(x.flatten(), other.flatten())),
    **{name: on_integers(find(name)) for name in names("matmul mm bmm mv dot inner tensordot")},
    "lstsq": lambda a, b: torch.linalg.lstsq(a, b, driver="gelsd").solution,
    "stft": lambda x, n_fft, **options: torch.stft(
        packed(x), n_fft, return_complex=True, **options
    ),
    "sqrtm": each_matrix(scipy.linalg.sqrtm),
    "logm": each_matrix(scipy.linalg.logm),
    **{
        name: through_numpy(getattr(np, name))
        for name in names("convolve correlate unwrap polyval polyfit")
    },
    "lfilter": through_numpy(scipy.signal.lfilter),
    "firwin": through_numpy(scipy.signal.firwin),
}
