"""Programs of one product, factorisation, transform or filter."""

from draw import CHAINED, NARROW, SUMMED, Draw, Shape, listed
from kinds import kind
from pools import COMPLEX, FLOATING


def side(d: Draw) -> int:
    return d.size(max(6, int(d.budget**0.42)))


def batch(d: Draw) -> Shape:
    return tuple(d.size(3) for _ in range(d.pick(0, 0, 1, 2)))


@kind("matmul", SUMMED, 6)
@kind("mm bmm mv dot vdot inner outer kron cross tensordot", SUMMED)
def product(d: Draw, name: str) -> str:
    m, k, n, many = side(d), side(d), side(d), batch(d)
    left, right = {
        "matmul": (
            d.pick((k,), (*many, m, k), (*many, m, k)),
            d.pick((k,), (k, n), (*d.broadcastable(many), k, n)),
        ),
        "mm": ((m, k), (k, n)),
        "bmm": ((n % 5, m, k), (n % 5, k, n)),
        "mv": ((m, k), (k,)),
        "dot": ((k * m,), (k * m,)),
        "vdot": ((*many, k), (*many, k)),
        "inner": (d.pick((), (*many, k)), d.pick((k,), (n, k))),
        "outer": ((m,), (n,)),
        "kron": ((*many, m), batch(d)),
        "cross": ((m, *many, 3), (d.pick(m, 1), *many, 3)),
        "tensordot": ((m, k, *many), (k, *many, n)),
    }[name]
    x, y = d.tensor(left), d.tensor(right, d.other_dtype())
    if name == "tensordot":
        order = d.sample(range(len(many) + 1), len(many) + 1)
        return d.call(name, x, y, d.pick(len(order), (tuple(i + 1 for i in order), tuple(order))))
    return f"{x} @ {y}" if name == "matmul" and d.flag() else d.call(name, x, y)


@kind("einsum", SUMMED, 5)
def summation(d: Draw, name: str) -> str:
    sizes = {letter: d.size(4 if d.budget < 1000 else 9) for letter in "ijklB"}
    terms = ["".join(d.choices("ijklB", k=d.randint(0, 3))) for _ in range(d.randint(1, 3))]
    many = batch(d) if d.chance(0.2) else None
    operands = []
    for term in terms:
        own = {letter: 1 if d.chance(0.05) else size for letter, size in sizes.items()}
        shape = (*d.broadcastable(many or ()), *(own[letter] for letter in term))
        operands.append(d.tensor(shape, flavour="whole"))
    dots, letters = "" if many is None else "...", sorted(set("".join(terms)))
    output = "->" + dots + "".join(d.sample(letters, d.randint(0, len(letters))))
    equation = ",".join(dots + term for term in terms) + output * d.chance(0.7)
    return d.call(name, f'"{equation}"', *operands)


def regular(d: Draw, many: Shape, m: int, n: int) -> str:
    """Matrices that are well conditioned, and that need their rows exchanged."""
    if d.dtype == "bool":
        return d.bind(f"eye({m}, {n}, dtype=bool).expand({(*many, m, n)})")
    weight = min(10 * max(m, n, 1) if "int" in d.dtype else 3 * max(m, n, 2) + 1, 120)
    return d.bind(
        f"{d.tensor((*many, m, n), flavour='whole')} + {weight} * eye({m}, {n}, dtype={d.dtype})"
    )


@kind("solve solve_triangular lstsq inv pinv det slogdet cond", CHAINED)
def solving(d: Draw, name: str) -> str:
    n, k, many = (
        d.size(12 if "det" in name else 40 if d.budget > 60 else 5),
        d.randint(name == "lstsq", 6),
        batch(d),
    )
    m = n + d.randint(-min(n, 2), 3) if name in ("lstsq", "pinv") else n
    a = regular(d, many, m, n)
    if name != "solve_triangular" and d.flag():
        a = f"{a}.flip((-2,))"
    if name == "cond":
        return d.call(name, a, p=d.pick(1, -1, 2, -2, "inf", '"fro"', '"nuc"'))
    if name not in ("solve", "solve_triangular", "lstsq"):
        return d.call(name, a)
    left = name == "lstsq" or d.chance(0.7)
    shape = (*(many if name == "lstsq" else d.broadcastable(many)), *((m, k) if left else (k, n)))
    b = d.tensor((n,) if name == "solve" and left and d.chance(0.3) else shape, d.other_dtype())
    if name == "solve_triangular":
        return d.call(name, a, b, f"upper={d.flag()}", f"left={left}", unitriangular=n < 5)
    return d.call(name, a, b, *[f"left={left}"] * (name == "solve"))


@kind("matrix_rank matrix_power matrix_exp sqrtm logm", CHAINED)
def matrix_function(d: Draw, name: str) -> str:
    n, many = d.randint(1, 5), batch(d)
    if name in ("sqrtm", "logm"):
        return d.call(name, regular(d, tuple(max(size, 1) for size in many), n, n))
    if name == "matrix_rank":
        return d.call(name, d.tensor((*many, n, d.size()), flavour="whole"), "atol=0.001")
    if name == "matrix_exp":
        return d.call(name, d.tensor((*many, n, n), flavour="whole"))
    return d.call(name, regular(d, many, n, n), d.randint(-2, 3))


@kind("cholesky lu qr svd svdvals eig eigvals eigh eigvalsh", CHAINED)
def factorisation(d: Draw, name: str) -> str:
    """Where the factors are not unique, what they multiply to is compared."""
    m, n, many = min(side(d), 40), min(side(d), 40), batch(d)
    if name in ("cholesky", "eigh", "eigvalsh"):
        d.dtype = d.choice((*FLOATING, *COMPLEX, "int32", "int64"))
        half = regular(d, many, n, n)
        a = d.bind(f"{half} + {half}.mH")
    elif name == "lu":
        a = d.tensor((*many, m, n), d.choice(("float32", "float64", *COMPLEX[1:])), "plain")
    else:
        a = regular(d, many, n if "eig" in name else m, n)
    match name:
        case "cholesky":
            return d.call(name, a, upper=d.flag())
        case "qr":
            q_r = d.bind(d.call(name, a, mode=d.word("reduced", "complete")))
            return f"({q_r}[0] @ {q_r}[1], {q_r}[0].mH @ {q_r}[0], abs({q_r}[1]))"
        case "svd":
            d.statements.append(f"u, s, vh = {d.call(name, a, full_matrices=d.flag())}")
            k = min(m, n)
            return f"(s, u[..., :{k}] * s[..., None, :] @ vh[..., :{k}, :], u.mH @ u, vh @ vh.mH)"
        case "eig" | "eigh":
            d.statements.append(f"w, v = {name}({a})")
            residual = f"({a} @ v - v * w[..., None, :]) / {4 * n + 4} + 1"
            return listed(
                [residual, "vector_norm(v, 2, -2)", "w" if name == "eigh" else "w.sum(-1)"]
            )
        case "eigvals":
            w = d.bind(d.call(name, a))
            return f"({w}.sum(-1), ({w} / 16 * {w}).mean(-1))"
    return d.call(name, a)


@kind("norm vector_norm matrix_norm", SUMMED, 2)
def norms(d: Draw, name: str) -> str:
    d.budget = min(d.budget, 12_000)
    of_matrices = name == "matrix_norm" or (name == "norm" and d.flag())
    shape = d.shape(2 * of_matrices)
    orders = [1, 2, -1, "inf", "-inf", *((-2, '"fro"', '"nuc"') if of_matrices else (0, 3, 0.5))]
    dim = d.dims(shape, 2 if of_matrices else 1 if name == "norm" else None)
    if name == "norm" and d.chance(0.2):
        return d.call(name, d.tensor(shape), f"p={d.choice(orders[:5])}", dim=dim, keepdim=d.flag())
    return d.call(name, d.tensor(shape), ord=d.choice(orders), dim=dim, keepdim=d.flag())


@kind("fft ifft rfft irfft fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn", SUMMED)
@kind("fftshift ifftshift", SUMMED)
def transform(d: Draw, name: str) -> str:
    shape = d.shape(2 if "2" in name else 1)
    x, norm = d.tensor(shape), d.word("forward", "backward", "ortho")
    dims = d.dims(shape, 2 if "2" in name else None)
    if "shift" in name:
        return d.call(name, x, dim=d.pick(dims, dims[0]))
    if name.endswith("fft"):
        return d.call(name, x, n=d.size(20), dim=d.dim(shape), norm=norm)
    return d.call(
        name, x, s=tuple(d.pick(-1, d.size(9), d.size(9)) for _ in dims), dim=dims, norm=norm
    )


@kind("fftfreq rfftfreq hann_window hamming_window blackman_window", SUMMED)
def sampled(d: Draw, name: str) -> str:
    option = {"d": d.pick(0.5, 3)} if "freq" in name else {"periodic": d.flag()}
    return d.call(name, d.size(d.budget // 4), dtype=d.choice(FLOATING), **option)


@kind("stft", SUMMED)
def short_time(d: Draw, name: str) -> str:
    n = d.randint(4, 20)
    width = d.pick(n, d.randint(1, n))
    x = d.tensor((*batch(d)[:1], d.randint(n - 1, 90)))
    window = d.tensor((width,), d.dtype if d.dtype in ("float32", *COMPLEX[1:]) else "float64")
    return d.call(
        name,
        x,
        n,
        f"win_length={width}",
        hop_length=d.size(),
        center=d.flag(),
        pad_mode=d.word("reflect", "constant", "replicate", "circular"),
        normalized=d.flag(),
        onesided=d.flag(),
        **({"window": window} if d.dtype[-2:] not in ("16", "32") or d.dtype == "float32" else {}),
    )


@kind("convolve correlate", SUMMED, 2)
def sliding(d: Draw, name: str) -> str:
    sizes = d.sample([d.size(min(d.budget // 4, 20_000)), d.size(d.pick(5, 5, 40, 700))], 2)
    x, y = d.tensor((sizes[0],)), d.tensor((sizes[1],), d.other_dtype())
    return d.call(name, x, y, mode=d.word("full", "same", "valid"))


@kind("lfilter", CHAINED, 2)
def filtering(d: Draw, name: str) -> str:
    d.dtype = d.choice((*FLOATING, *COMPLEX))
    shape, taps, poles = tuple(max(n, 1) for n in d.shape(1, 3)), d.randint(1, 6), d.randint(0, 4)
    dim = d.randrange(len(shape))
    a = f"cat((full((1,), 16, dtype={d.dtype}), {d.tensor((poles,), flavour='whole')}))"
    state = (*shape[:dim], max(taps - 1, poles), *shape[dim + 1 :])
    start = {"zi": d.tensor(state)} if state[dim] else {}
    return d.call(name, d.tensor((taps,)), a, d.tensor(shape), f"axis={dim}", **start)


@kind("firwin", SUMMED)
def design(d: Draw, name: str) -> str:
    cutoff = d.pick(0.3, 0.55, (0.2, 0.5), (0.1, 0.4, 0.7))
    window = d.word("hamming", "hann", "blackman", "boxcar")
    return d.call(
        name, d.randint(4, 40), cutoff, window=window, pass_zero=d.flag(), scale=d.flag(), fs=3
    )


@kind("unwrap interp polyval polyfit", CHAINED)
def curves(d: Draw, name: str) -> str:
    shape, n = d.shape(name == "unwrap"), d.randint(4, 9)
    points = f"(arange({n}) - 3).to({d.dtype if 'float' in d.dtype else 'int8'})"
    match name:
        case "unwrap":
            phases = d.tensor(shape, flavour="whole" if d.dtype in NARROW else None)
            return d.call(name, phases, axis=d.dim(shape), discont=2.125, period=3.375)
        case "interp":
            x = d.tensor(shape, d.choice(FLOATING))
            ends = d.pick({"left": -7.0, "right": 7.0}, {"period": 9.5})
            return d.call(name, x, points, d.tensor((n,)), **ends)
        case "polyval":
            return d.call(name, d.tensor((d.size(4),)), d.tensor(shape, d.other_dtype()))
    y, weights = d.tensor(d.pick((n,), (n, 2))), d.tensor((n,), "float16", "positive")
    return d.call(name, points, y, d.randint(0, 3), w=weights)
