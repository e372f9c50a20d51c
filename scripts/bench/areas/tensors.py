"""Indexing, rearranging, reducing, sorting and random numbers."""

from rows import DOUBLE, REAL, Expression, Loop, Row

INPUTS = {
    "v": "randn(8_000_003)",
    "x": "randn(3001, 2777)",
    "y": "randn(3001, 2777)",
    "tall": "randn(1_000_003, 7)",
    "cube": "randn(201, 199, 203)",
    "mask": "rand(8_000_003, dtype='float64') < 0.4",
    "k": "randint(0, 8_000_003, 2_000_001)",
    "rows": "randint(0, 3001, 2500)",
    "labels": "randint(0, 1000, 8_000_003)",
    "edges": "np.sort(randn(10_007))",
}
SINGLE = ("float32", "complex128")


def row(
    group: str, code: str, dtypes: tuple[str, ...], numpy: str = "", torch: str = ""
) -> Expression:
    """A row whose peers have the same text, unless they are given another; JAX follows NumPy."""
    jax = numpy.replace("np.", "jnp.") or None
    return Expression(
        group, code, INPUTS, 1, dtypes, numpy=numpy or None, torch=torch or None, jax=jax
    )


def ordering(code: str, numpy: str, torch: str, dtypes: tuple[str, ...] = REAL) -> Expression:
    """JAX takes seconds to sort, so it sits these out."""
    return Expression("order", code, INPUTS, 1, dtypes, numpy=numpy, torch=torch, jax="")


def selecting(code: str, numpy: str | None = None) -> Expression:
    """JAX cannot compile a shape that depends on the data."""
    return Expression("masks", code, INPUTS, 1, SINGLE, numpy=numpy, jax="", numexpr="")


def random(code: str, numpy: str, jax: str, dtypes: tuple[str, ...]) -> Expression:
    return Expression(
        "random",
        code,
        INPUTS,
        3,
        dtypes,
        numpy=f"np.random.default_rng().{numpy}",
        jax=f"jax.random.{jax}",
        check="r.std()",
        tolerance=0.01,
    )


ELEMENTS = """
x = zeros(1000)
for turn in range(300):
    for i in range(1, 1000):
        x[i] = x[i - 1] + 1
print(x[999])
"""
ROW_UPDATES = """
x = zeros((1000, 4))
for turn in range(100):
    for i in range(1, 1000):
        x[i] = 0.5 * x[i - 1] + 1
print(x[999, 3])
"""


def loop(label: str, python: str) -> Loop:
    script = python.replace(":\n", " {\n").replace("\nprint", "\n}}\nprint")
    return Loop("loops", label, script, {"numpy": python.replace("zeros", "np.zeros")}, 3)


ROWS: list[Row] = [
    selecting("v[mask]"),
    selecting("v[abs(v) > 2.5]"),
    selecting("nonzero(mask)", "np.argwhere(mask)"),
    row("gathers", "v[k]", SINGLE),
    row("gathers", "x[rows]", SINGLE),
    row("gathers", "y[:, rows % 2777]", SINGLE),
    row("copies", "cat([x, y], 1)", SINGLE, "np.concatenate([x, y], 1)"),
    row("copies", "stack([x, y], -1)", SINGLE),
    row("copies", "clone(x.T)", SINGLE, "x.T.copy()", "x.T.contiguous()"),
    row("copies", "roll(x, (5, -70), (0, 1))", SINGLE),
    row("copies", "tile(x, (1, 2))", SINGLE),
    row("copies", "triu(x)", SINGLE),
    row(
        "copies",
        "pad(x, (3, 3, 3, 3))",
        SINGLE,
        "np.pad(x, 3)",
        "torch.nn.functional.pad(x, [3] * 4)",
    ),
    *(
        row("reductions", f"sum({operand})", REAL)
        for operand in ("x, 0", "x, 1", "tall, 0", "tall, 1", "cube, 1")
    ),
    *(row("reductions", code, REAL) for code in ("amax(x, 0)", "argmax(v)", "argmin(x, 0)")),
    row("reductions", "var(x, 0)", REAL, "np.var(x, 0, ddof=1)"),
    row("reductions", "std(v)", DOUBLE, "np.std(v, ddof=1)"),
    row("reductions", "count_nonzero(mask)", ("float64",)),
    *(
        row("scans", f"cumsum({operand})", SINGLE)
        for operand in ("v, 0", "x, 0", "x, 1", "tall, 0", "tall, 1")
    ),
    ordering("cummax(v, 0)", "np.maximum.accumulate(v)", "v.cummax(0)[0]"),
    ordering("sort(v)", "np.sort(v)", ""),
    ordering("sort(x, 0)", "np.sort(x, 0)", "x.sort(0)[0]"),
    ordering("sort(x, 1)", "np.sort(x, 1)", "x.sort(1)[0]"),
    ordering("sort(tall, 1)", "np.sort(tall, 1)", "tall.sort(1)[0]"),
    ordering("argsort(v)", "np.argsort(v)", "", ("float64",)),
    ordering("median(v)", "np.median(v)", "v.median()"),
    ordering("median(x, 1)", "np.median(x, 1)", "x.median(1)[0]"),
    row("order", "topk(v, 10)[0]", REAL, "np.sort(np.partition(v, -10)[-10:])[::-1]"),
    ordering("topk(x, 5)[0]", "np.sort(np.partition(x, -5)[:, -5:])[:, ::-1]", "x.topk(5)[0]"),
    ordering("unique(labels)", "np.unique(labels)", "labels.unique()", ("float64",)),
    ordering("bincount(labels)", "np.bincount(labels)", "labels.bincount()", ("float64",)),
    row("order", "searchsorted(edges, v)", ("float64",)),
    random(
        "rand_like(v)",
        "random(v.shape, v.dtype)",
        "uniform(jax.random.key(1), v.shape, v.dtype) + 0 * v",
        REAL,
    ),
    random(
        "randn_like(v)",
        "standard_normal(v.shape, v.dtype)",
        "normal(jax.random.key(1), v.shape, v.dtype) + 0 * v",
        REAL,
    ),
    loop("x[i] = x[i - 1] + 1", ELEMENTS),
    loop("rows of four", ROW_UPDATES),
]
