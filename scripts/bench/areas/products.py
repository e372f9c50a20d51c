"""Matrix products, Fourier transforms and filters."""

from rows import COMPLEX, DOUBLE, REAL, Expression, Loop, Row

EVERY = REAL + COMPLEX
SINGLE = ("float32", "complex128")

INPUTS = {
    "a": "randn(1201, 1303)",
    "b": "randn(1303, 1103)",
    "r": "rand(1201, 1303)",
    "s": "rand(1303, 1103)",
    "wide": "randn(3001, 2777)",
    "u": "randn(3001)",
    "v": "randn(2777)",
    "w": "randn(1103)",
    "long": "randn(4_000_037)",
    "other": "randn(4_000_037)",
    "tall": "randn(500_009, 7)",
    "small": "randn(7, 7)",
    "stack": "randn(301, 67, 71)",
    "square": "randn(71, 71)",
    "fields": "randn(16, 12, 96, 96)",
    "mixing": "randn(12, 10)",
}
SIGNALS = {
    "rows": "randn(2003, 1024)",
    "short": "randn(30_011, 60)",
    "image": "randn(512, 512)",
    "large": "randn(1800, 2000)",
    "cube": "randn(96, 128, 100)",
    "medium": "randn(65_536)",
    "power": "randn(1 << 21)",
    "million": "randn(1_000_000)",
    "prime": "randn(200_003)",
    "half": "randn(500_001)",
    "few": "rand(31)",
    "some": "rand(201)",
    "many": "rand(4001)",
    "knots": "np.sort(randn(4001))",
}


def product(code: str, target: float, dtypes: tuple[str, ...], peers: str = "") -> Expression:
    text = peers or None
    group = "less work" if target > 1 else "large and thin"
    return Expression(group, code, INPUTS, target, dtypes, numpy=text, torch=text, jax=text)


def mixed(code: str, torch: str) -> Expression:
    return Expression("less work", code, INPUTS, 1.7, COMPLEX, torch=torch)


def batch(side: int, code: str = "p @ q", peers: str | None = None) -> Expression:
    shape = f"randn({2_000_000 // side**2}, {side}, {side})"
    return Expression(
        "small batches", code, {"p": shape, "q": shape}, 3, SINGLE, f"{code}, {side}x{side}",
        numpy=peers, jax=peers,
    )  # fmt: skip


def integers(dtype: str, code: str = "p @ q", side: int = 601) -> Expression:
    inputs = {name: f"randint(-9, 9, {side}, {side}, dtype=t)" for name in "pq"}
    return Expression("integers and halves", code, inputs, 1, (dtype,), numpy="")


def transform(name: str, arguments: str, dtypes: tuple[str, ...]) -> Expression:
    axes = arguments.replace("dim=", "axis=")
    return Expression(
        "transforms", f"{name}({arguments})", SIGNALS, 0.95, dtypes,
        numpy=f"scipy.fft.{name}({axes}, workers=-1)", jax=f"jnp.fft.{name}({axes})",
    )  # fmt: skip


def signal(code: str, numpy: str, dtypes: tuple[str, ...]) -> Expression:
    return Expression("filters", code, SIGNALS, 1, dtypes, numpy=numpy, torch="", jax="")


def powers(side: int) -> Loop:
    start = f"u = fft(eye({side})) / sqrt({side}); x = u\n"
    body, end = "x = u @ x @ u", "print(abs(x[1, 2]))"
    python = f"from numpy import eye, sqrt\nfrom numpy.fft import fft\n{start}"
    return Loop(
        "loops",
        f"{body}, {side}x{side}",
        f"{start}for turn in range(200_000) {{ {body} }}\n{end}",
        {"numpy": f"{python}for turn in range(200_000): {body}\n{end}"},
        3,
    )


ROWS: list[Row] = [
    product("a @ b", 0.95, EVERY),
    product("wide @ v", 0.95, SINGLE),
    product("u @ wide", 0.95, SINGLE),
    product("long @ other", 0.95, SINGLE),
    product("tall @ small", 0.95, SINGLE),
    product("tall.T @ tall", 0.95, SINGLE),
    product("stack @ square", 0.95, SINGLE),
    product("stack.mT @ stack", 0.95, SINGLE),
    product('einsum("bixy,io->boxy", fields, mixing)', 0.95, DOUBLE),
    product("a @ a.H", 1.5, COMPLEX, "a @ a.conj().T"),
    product("a @ b @ w", 3, DOUBLE),
    mixed("r @ b", "r.to(b.dtype) @ b"),
    mixed("a @ s", "a @ s.to(a.dtype)"),
    *map(batch, (2, 3, 4, 8)),
    batch(4, "p @ q.mH", "p @ q.conj().mT"),
    *map(integers, ("int8", "int32", "int64", "float16")),
    *(integers(dtype, "p @ q[0]", 3001) for dtype in ("int8", "float16")),
    Expression(
        "integers and halves",
        "(a.bfloat16() @ b.bfloat16()).float()",
        INPUTS,
        dtypes=("float32",),
        numpy="",
        jax="(a.astype('bfloat16') @ b.astype('bfloat16')).astype(t)",
        tolerance=0.02,
    ),
    *map(powers, (4, 16)),
    *(transform("fft", name, COMPLEX) for name in ("rows", "short", "medium", "power", "million")),
    transform("fft", "prime", ("complex128",)),
    transform("fft", "rows", REAL),
    transform("ifft", "large, dim=0", COMPLEX),
    *(transform("fft2", name, COMPLEX) for name in ("image", "large")),
    transform("fftn", "cube", COMPLEX),
    *(transform("rfft", name, REAL) for name in ("rows", "million")),
    transform("rfft2", "large", REAL),
    *(transform("irfft", name, COMPLEX) for name in ("rows", "half")),
    signal("convolve(million, few)", "np.convolve(million, few)", SINGLE),
    signal("convolve(million, some)", "scipy.signal.oaconvolve(million, some)", SINGLE),
    signal("convolve(million, many)", "scipy.signal.oaconvolve(million, many)", SINGLE),
    signal("convolve(million, half)", "scipy.signal.fftconvolve(million, half)", SINGLE),
    signal(
        "lfilter(few[:3], [1, -1.2, 0.5], million)",
        "scipy.signal.lfilter(few[:3], [1, -1.2, 0.5], million)",
        DOUBLE,
    ),
    signal("unwrap(million)", "np.unwrap(million)", ("float64",)),
    signal("interp(million, knots, many)", "np.interp(million, knots, many)", ("float64",)),
    Expression("filters", "polyval(few, million / 4)", SIGNALS, 1, DOUBLE, torch=""),
    Expression(
        "filters", "stft(million, 512, return_complex=True)", SIGNALS, 0.95, REAL, numpy="", jax=""
    ),
]
