"""Programs of one call that makes, moves, reduces or orders elements."""

import math

from draw import ELEMENTWISE, EXACT, NARROW, SUMMED, Draw, length, listed, resized
from kinds import kind
from pools import COMPLEX, FLOATING


@kind("zeros ones full eye zeros_like ones_like full_like", EXACT)
def filled(d: Draw, name: str) -> str:
    shape = d.shape()
    if name == "eye":
        return d.call(name, *(d.size(70) for _ in range(d.pick(1, 2))), dtype=d.dtype)
    first = d.tensor(shape) if "like" in name else shape
    fill = [d.pick("1", "3", "True", "2.5", "300")] if "full" in name else []
    return d.call(name, first, *fill, dtype=d.any_dtype())


@kind("arange linspace logspace", SUMMED)
def spaced(d: Draw, name: str) -> str:
    start, end = (d.pick(d.randint(-5, 9), d.randint(-20, 30) / 4) for _ in range(2))
    dtype = d.pick(*FLOATING, "float64")
    if name != "arange":
        base = {"base": d.pick(2, 0.5, 1.5)} if name == "logspace" else {}
        return d.call(name, start / 2, end / 2, d.size(d.budget), dtype=dtype, **base)
    step = d.pick(1, 2, 3, 0.5, 0.1, 0.3) * (1 if end >= start else -1)
    whole = all(isinstance(value, int) for value in (start, end, step))
    bounds = d.pick((abs(end),), sorted((start, end)), (start, end, step))
    return d.call(name, *bounds, dtype=d.pick("int8", "int32", dtype) if whole else dtype)


@kind("meshgrid", EXACT)
def grid(d: Draw, name: str) -> str:
    vectors = [d.tensor((d.size(),)) for _ in range(d.randint(1, 3))]
    return d.call(name, *vectors, f"indexing={d.word('ij', 'xy')}")


@kind("clone reshape flatten squeeze unsqueeze transpose permute movedim adjoint expand", EXACT)
@kind("broadcast_to split chunk flip unfold roll tile repeat numel", EXACT)
def reshaping(d: Draw, name: str) -> str:
    shape = d.shape()
    x, dim, dims = d.tensor(shape), d.dim(shape), d.dims(shape)
    size, sizes = length(shape, dim), d.sample([*shape, 1], len(shape) + 1)
    grown = (*[2] * d.flag(), *(d.size(3) if n == 1 else d.pick(n, -1) for n in shape))
    times = tuple(d.pick(1, 1, 1, 2, 2, 3, d.size(1)) for _ in range(d.randint(1, len(shape) + 1)))
    cut = d.randint(0, size)
    match name:
        case "reshape":
            merged = [math.prod(sizes[:2]), *sizes[2:]]
            return d.call(name, x, d.pick(tuple(sizes), tuple(merged), (-1, *merged[1:])))
        case "flatten":
            return d.call(name, x, start_dim=dim, end_dim=d.pick(-1, d.dim(shape)))
        case "squeeze":
            return d.call(name, x, dim=d.pick(dim, dims))
        case "unsqueeze":
            return d.call(name, x, d.dim((*shape, 1)))
        case "transpose":
            return d.call(name, x, dim, d.dim(shape))
        case "permute":
            return d.call(name, x, d.dims(shape, len(shape)) if shape else ())
        case "movedim":
            return d.call(name, x, *d.pick((dim, d.dim(shape)), (dims, d.dims(shape, len(dims)))))
        case "expand" | "broadcast_to":
            return d.call(name, x, grown)
        case "split":
            return d.call(name, x, d.pick(size // 3 + 1, (cut, size - cut)), f"dim={dim}")
        case "chunk":
            return d.call(name, x, d.size(), dim=dim)
        case "flip":
            return d.pick(d.call(name, x, dims), d.call(name, x, f"dims={dims}"))
        case "unfold":
            return d.call(name, x, dim, d.size(min(size + 1, 5)), d.size(3))
        case "roll":
            shifts = tuple(d.randint(-9, 9) for _ in dims)
            return d.call(name, x, *d.pick((shifts, dims), (shifts[0], dim), (shifts[0],)))
        case "tile" | "repeat":
            return d.call(name, x, times if name == "tile" else (1,) * (len(shape) - 1) + times[:2])
    return d.call(name, x)


@kind("reshape_as expand_as unflatten narrow unbind masked_fill take_along_dim", EXACT)
@kind("hstack vstack column_stack", EXACT)
def shorthand(d: Draw, name: str) -> str:
    d.budget = min(d.budget, 60 if name == "unbind" else d.budget)
    shape = d.shape()
    x, dim = d.tensor(shape), d.dim(shape)
    size = length(shape, dim)
    match name:
        case "reshape_as":
            return d.call(name, x, d.tensor(shape[::-1]))
        case "expand_as":
            return d.call(name, d.tensor(d.broadcastable(shape)), x)
        case "unflatten":
            return d.call(name, x, dim, d.pick((size, 1), (-1, size), (1, -1, 1), (2, -1)))
        case "narrow":
            return d.call(name, x, dim, d.randint(-size - 1, size), d.randint(0, size // 2 + 1))
        case "unbind":
            return d.call(name, x, dim=dim)
        case "masked_fill":
            mask = d.tensor(d.broadcastable(shape), "bool", "plain")
            return d.call(name, x, mask, d.pick(d.bare(), d.tensor(())))
        case "take_along_dim":
            places = tuple(d.size(3) if n == 1 else d.pick(n, 1) for n in shape)
            return d.call(name, x, d.indices(resized(places, dim, d.size()), max(size, 1)), dim=dim)
    return f"{name}({listed([x, d.tensor(shape, d.other_dtype())])})"


@kind("diag diagonal diag_embed tril triu trace", SUMMED)
def diagonals(d: Draw, name: str) -> str:
    d.budget = min(d.budget, 600 if "diag" in name else d.budget)
    shape = d.shape(1, 2) if name == "diag" else d.shape(d.pick(1, 2, 2, 2, 2), 4)
    x, offset = d.tensor(shape), d.randint(-4, 4)
    if name in ("diagonal", "diag_embed"):
        first, *_, second = 2 * d.dims(shape if name == "diagonal" else (*shape, 1), 2)
        return d.call(name, x, offset, *d.pick((), (first, second)))
    return d.call(name, x) if name == "trace" else d.call(name, x, diagonal=offset)


@kind("cat stack", EXACT, 2)
def joining(d: Draw, name: str) -> str:
    shape = d.shape(name == "cat", 4)
    dim = d.dim(shape)
    shapes = [resized(shape, dim, d.size()) if name == "cat" else shape for _ in range(d.size(3))]
    parts = [d.tensor(part, d.other_dtype()) for part in [shape, *shapes]]
    return f"{name}({listed(parts)}, {dim})"


@kind("pad", EXACT, 2)
def padding(d: Draw, name: str) -> str:
    shape, mode = d.shape(1), d.word("constant", "constant", "reflect", "replicate", "circular")
    least = -1 if mode == '"constant"' else 0
    widths = tuple(d.randint(least, 3) for _ in range(2 * d.randint(1, len(shape))))
    value = {"value": 1} if least else {}
    return d.call(name, d.tensor(shape), widths, mode, **value)


@kind("gather index_select repeat_interleave nonzero", EXACT)
@kind("scatter_add", SUMMED)
def by_index(d: Draw, name: str) -> str:
    shape = d.shape()
    x, dim = d.tensor(shape, flavour="whole"), d.dim(shape)
    size = length(shape, dim)
    within = resized(tuple(d.pick(n, d.randint(0, n)) for n in shape), dim, d.size())
    match name:
        case "gather":
            return d.call(name, x, dim, d.indices(within, size))
        case "scatter_add":
            source = d.tensor(tuple(n + d.flag() for n in within), flavour="whole")
            return d.call(name, x, dim, d.indices(within, size), source)
        case "index_select":
            return d.call(name, x, dim, d.indices(d.pick((), (d.size(9),), (d.size(9),)), size))
        case "repeat_interleave":
            repeats = d.pick(d.size(3), d.indices((size,), 3), d.indices((1,), 3))
            return d.call(name, x, repeats, *d.pick((), (dim,), (dim,)))
    return d.call(name, x, as_tuple=d.flag())


@kind("indexing", EXACT, 8)
def indexing(d: Draw, name: str) -> str:
    shape = d.shape()
    return f"{d.tensor(shape)}[{d.subscript(shape)}]"


def accumulated(d: Draw, name: str) -> str:
    """A flavour. Whether a product of large numbers and 0 overflows depends on their order."""
    return "whole" if "prod" in name and d.dtype in NARROW else d.pick("plain", "whole", "holed")


@kind("sum mean nansum nanmean var std logsumexp prod", SUMMED, 3)
@kind("amax amin max min argmax argmin any all count_nonzero", EXACT, 2)
@kind("median", ELEMENTWISE, 2)
def reduction(d: Draw, name: str) -> str:
    d.budget = min(d.budget, 60 if name == "prod" else d.budget)
    shape = d.shape()
    x = d.tensor(shape, flavour=accumulated(d, name))
    one_dim = name in ("prod", "max", "min", "argmax", "argmin", "median") or d.flag()
    dim = d.dim(shape) if one_dim else d.dims(shape)
    options: dict[str, object] = {}
    if name in ("var", "std"):
        options = d.pick({"correction": d.pick(0, 1, 1.5, 0.5)}, {"unbiased": d.flag()})
    elif name in ("sum", "mean", "nansum", "nanmean", "prod") and d.chance(0.3):
        options = {"dtype": d.choice(COMPLEX if d.dtype in COMPLEX else FLOATING)}
    if d.chance(0.25) and name != "logsumexp":
        return d.call(name, x, **options)
    if name != "count_nonzero":
        options["keepdim"] = d.flag()
    return d.call(name, x, f"dim={dim}", **options)


@kind("cumsum cumprod softmax log_softmax", SUMMED, 2)
@kind("cummax cummin", EXACT)
def scan(d: Draw, name: str) -> str:
    d.budget = min(d.budget, 60 if name == "cumprod" else d.budget)
    shape = d.shape()
    x = d.tensor(shape, flavour=accumulated(d, name))
    if name in ("cummax", "cummin") or d.dtype in COMPLEX:
        return d.call(name, x, d.dim(shape))
    return d.call(name, x, d.dim(shape), dtype=d.choice(FLOATING))


@kind("diff trapezoid", SUMMED)
def neighbours(d: Draw, name: str) -> str:
    shape = d.shape(1)
    x, dim = d.tensor(shape), d.dim(shape)
    if name == "diff":
        ends = {end: d.tensor(resized(shape, dim, d.size(2))) for end in ("prepend", "append")}
        return d.call(name, x, f"dim={dim}", n=d.size(3), **ends)
    points = d.tensor(
        d.pick(shape, (length(shape, dim),)), d.dtype if "float" in d.dtype else "float64"
    )
    return d.call(name, x, f"dim={dim}", *d.pick((), ("dx=0.25",), (f"x={points}",)))


@kind("cov corrcoef", SUMMED)
def covariance(d: Draw, name: str) -> str:
    count = d.randint(3, 40)
    shape = d.pick((count,), (d.size(), count))
    if name == "corrcoef":  # of a constant row, PyTorch would correlate its rounding errors
        return d.call(name, d.bind(d.cut(f"plain_{d.dtype}", shape[::-1]) + ".T"))
    x = d.tensor(shape)
    frequencies = d.tensor((count,), "int64", "positive")
    trusts = d.tensor((count,), "float64", "positive")
    weights = {"aweights": trusts} if d.dtype in ("float64", "complex128") else {}
    return d.call(name, x, correction=d.pick(0, 1, 2), fweights=frequencies, **weights)


@kind("sort argsort topk unique", EXACT, 2)
@kind("quantile", SUMMED)
def ordering(d: Draw, name: str) -> str:
    shape = d.shape()
    flavour = d.pick("plain", "whole", "whole" if name == "quantile" else "extreme")
    x, dim = d.tensor(shape, flavour=flavour), d.dim(shape)
    match name:
        case "topk":
            # Which of two equal elements is taken is open, so the indices are checked by use.
            count = d.randint(0, length(shape, dim) + d.chance(0.05))
            top = d.bind(d.call(name, x, count, dim, largest=d.flag()))
            return f"({top}[0], gather({x}, {dim}, {top}[1]))"
        case "unique":
            if flavour == "extreme":  # which nan is which is open
                return d.call(name, x, return_counts=d.flag())
            return d.call(name, x, return_inverse=d.flag(), return_counts=d.flag(), dim=dim)
        case "quantile":
            way = d.word("linear", "lower", "higher", "midpoint", "nearest")
            q = d.pick(0, 0.25, 0.5, 0.625, 1, "[0.75, 0.125]")
            return d.call(name, x, q, dim=dim, keepdim=d.flag(), interpolation=way)
    return d.call(name, x, "stable=True", dim=dim, descending=d.flag())


@kind("searchsorted", EXACT)
@kind("bincount histc", SUMMED)
def binning(d: Draw, name: str) -> str:
    shape = d.shape(1, 3)
    match name:
        case "searchsorted":
            places = d.shape() if len(shape) == 1 else resized(shape, -1, d.size())
            values = d.tensor(places, d.other_dtype())
            side = d.pick({"right": str(d.flag())}, {"side": d.word("left", "right")})
            return d.call(name, f"sort({d.tensor(shape)})", values, out_int32=d.flag(), **side)
        case "bincount":
            weights = d.tensor(shape[:1], d.pick("float32", "float64"))
            return d.call(name, d.indices(shape[:1], 9), weights=weights, minlength=d.size(12))
    bounds = d.pick((), (-2, 2), (0, 8))
    return d.call(name, d.tensor(shape), d.pick(1, 4, 16), *bounds)
