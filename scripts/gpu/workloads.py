"""What timings.py measures. Code and inputs read the same in tcalc and PyTorch, with dtype `t`."""

from collections.abc import Mapping
from dataclasses import dataclass

SINGLE = ("float32",)
COMPLEX = ("complex64", "complex128")
BOTH = ("float32", "complex64")
SIZES = {"N": 2**26, "M": 2**23, "S": 2**13}


@dataclass(frozen=True)
class Row:
    code: str
    inputs: Mapping[str, str]
    dtypes: tuple[str, ...] = SINGLE
    target: float = 1  # times PyTorch's speed
    passes: float = 0  # tensors of the size of z that must cross the bus, if that is the limit
    torch: str = ""  # where it is spelt otherwise


def normal(names: str, shape: str) -> dict[str, str]:
    return dict.fromkeys(names, f"randn({shape}, dtype=t)")


def well_conditioned(batch: str, side: int) -> dict[str, str]:
    return {
        "z": f"randn({batch}{side}, {side}, dtype=t) + {side} * eye({side})",
        "w": f"randn({batch}{side}, {min(side, 16)}, dtype=t)",
    }


def positive(batch: str, side: int) -> dict[str, str]:
    return normal("w", f"{batch}{side}, {side}") | {"z": f"w @ w.mH + {side} * eye({side})"}


LONG, SQUARE = normal("zwu", "N"), normal("zw", "S, S")
INDEXED = normal("zw", "M") | {"k": "randint(0, M, (M,))"}

GROUPS = {
    "fused complex chains": [
        Row("sqrt(z * conj(w) + u) / (z + 2)", LONG, COMPLEX, 3, 4),
        Row("exp(1j * z) * w + u * 0.5", LONG, COMPLEX, 3, 4),
        Row("log(z * z + 1) - tanh(w)", LONG, COMPLEX, 3, 3),
        Row("(z - w) * conj(u) / (abs(u) ** 2 + 0.1)", LONG, COMPLEX, 3, 4),
        Row("z * exp(0.1j * abs(z) ** 2)", LONG, COMPLEX, 3, 2),
        Row("polar(sqrt(abs(z)), angle(z * conj(w)))", LONG, COMPLEX, 3, 3),
        Row("sum(abs(z - w) ** 2)", LONG, COMPLEX, 3, 2),
    ],
    "one operation": [
        Row("z + w", LONG, ("float16", "float32", "complex128"), passes=3),
        Row("z / w", LONG, COMPLEX, passes=3),
        *(Row(f"{name}(z)", LONG, ("float32", *COMPLEX), passes=2) for name in ("exp", "tanh")),
        *(Row(f"{name}(z)", LONG, COMPLEX, passes=2) for name in ("sqrt", "log", "sin")),
        Row("z ** w", LONG, COMPLEX, passes=3),
        Row("z + w[0]", SQUARE, passes=2),
        Row("z + w.T", SQUARE, BOTH, passes=3),
        Row("z.T.contiguous()", SQUARE, passes=2),
        Row("cat([z, w], 1)", SQUARE, passes=4),
        Row("randn_like(z)", LONG, ("float32", "float64"), passes=1),
    ],
    "reductions and scans": [
        Row("sum(z)", LONG, ("float16", "float32", "complex128"), passes=1),
        Row("sum(z, 0)", SQUARE, passes=1),
        Row("sum(z, 1)", SQUARE, passes=1),
        Row("sum(z, 1)", normal("z", "N // 4, 4"), passes=1.25),
        Row("amax(z, 1)", SQUARE, passes=1),
        Row("argmax(z)", SQUARE, passes=1),
        Row("std(z)", LONG, passes=1),
        Row("softmax(z, 1)", SQUARE, passes=2),
        Row("cumsum(z, 0)", LONG, passes=2),
        Row("cumsum(z, 0)", SQUARE, passes=2),
        Row("cumsum(z, 1)", SQUARE, passes=2),
    ],
    "indexing and sorting": [
        Row("z[z > 0]", LONG),
        Row("z[k]", INDEXED),
        Row("scatter_add(z, 0, k, w)", INDEXED),
        Row("bincount(k % 1000)", INDEXED),
        Row("sort(z)", INDEXED, ("float32", "float64"), torch="sort(z).values"),
        Row("argsort(z)", INDEXED),
        Row("sort(z)", normal("z", "M // 512, 512"), torch="sort(z).values"),
        Row("median(z)", INDEXED),
        Row("topk(z, 10)[0]", INDEXED),
    ],
    "products": [
        Row("z @ w", normal("zw", "S // 2, S // 2"), ("float16", "float32", *COMPLEX), 0.95),
        Row("z @ w", normal("zw", "256, 256"), BOTH, 0.95),
        Row("z @ w[0]", SQUARE, BOTH, 0.95, 1),
        Row("z @ w", normal("zw", "S // 8, 64, 64"), BOTH, 0.95),
        Row("z @ w", normal("zw", "M // 32, 4, 4"), COMPLEX, passes=3),
    ],
    "transforms and filters": [
        Row("fft(z)", normal("z", "S // 2, S // 2"), COMPLEX, 0.95),
        Row("ifft(z)", normal("z", "S // 2, S // 2"), ("complex64",), 0.95),
        Row("fft(z, dim=0)", normal("z", "S // 2, S // 2"), ("complex64",), 0.95),
        Row("fft2(z)", normal("z", "S // 2, S // 2"), BOTH, 0.95),
        Row("fft(z)", normal("z", "M - 1"), ("complex64",), 0.95),
        Row("irfft(rfft(z))", normal("z", "N // 4"), target=0.95),
        Row(
            'convolve(z, w, "valid")',
            normal("z", "M") | normal("w", "31"),
            BOTH,
            torch="conv1d(z[None], w.flip(0)[None, None])",
        ),
    ],
    "factorisations": [
        Row("solve(z, w)", well_conditioned("", 2048), ("float32", "complex128")),
        Row("inv(z)", well_conditioned("M // 128, ", 4), COMPLEX),
        Row("det(z)", well_conditioned("M // 128, ", 4)),
        Row("slogdet(z)[1]", well_conditioned("", 2048)),
        Row("cholesky(z)", positive("", 2048)),
        Row("solve_triangular(triu(z), w, upper=True)", well_conditioned("", 2048)),
        Row("abs(qr(z)[1])", well_conditioned("", 2048)),
        Row("eigvalsh(z)", positive("", 1024)),
        Row("svdvals(z)", normal("z", "1024, 1024")),
        Row("matrix_exp(z)", normal("z", "M // 128, 4, 4"), ("complex64",)),
    ],
    "small tensors": [
        Row("z * w + u", normal("zwu", "64"), ("complex64",)),
        Row("sum(z * w)", normal("zw", "4096")),
        Row("z @ w - w @ z", normal("zw", "16, 16"), ("complex64",)),
        Row("ifft(fft(z) * w)", normal("zw", "1024"), ("complex64",)),
    ],
}
