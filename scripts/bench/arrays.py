"""Makes the random inputs that every system reads, and compares results."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

SAMPLE_SIZE = 1 << 14

Array = NDArray[Any]


def makers(seed: str, row_dtype: str) -> dict[str, Any]:
    """What the code of an input may use."""
    rng = np.random.default_rng(zlib.crc32(seed.encode()))

    def randn(*shape: int, dtype: DTypeLike = row_dtype) -> Array:
        if np.dtype(dtype).kind == "c":
            parts = rng.standard_normal((*shape, 2)) * 0.5**0.5
            return np.asarray(parts.view(complex)[..., 0], dtype)
        return rng.standard_normal(shape).astype(dtype)

    def rand(*shape: int, dtype: DTypeLike = row_dtype) -> Array:
        """Uniform in [0, 1), and real even in a complex row."""
        return rng.random(shape).astype(np.zeros(0, dtype).real.dtype)

    def between(low: float, high: float, *shape: int) -> Array:
        """Uniform in magnitude, and of any phase in a complex row."""
        sizes = low + (high - low) * rand(*shape)
        return np.asarray(sizes * np.sign(randn(*shape)) if "complex" in row_dtype else sizes)

    def randint(low: int, high: int, *shape: int, dtype: DTypeLike = "int64") -> Array:
        return rng.integers(low, high, shape).astype(dtype)

    def regular(*shape: int) -> Array:
        """Well-conditioned square matrices whose factorisation still has to pivot."""
        shift = 3 * np.eye(shape[-1])[rng.permutation(shape[-1])]
        return np.asarray(randn(*shape) / shape[-1] ** 0.5 + shift, row_dtype)

    def positive(*shape: int) -> Array:
        """Hermitian positive definite matrices."""
        a = randn(*shape)
        product = a @ a.conj().mT / shape[-1] + np.eye(shape[-1])
        return np.asarray((product + product.conj().mT) / 2, row_dtype)

    functions = (randn, rand, between, randint, regular, positive)
    return {"np": np, "rng": rng, "t": np.dtype(row_dtype)} | {f.__name__: f for f in functions}


def make_input(path: str, name: str, code: str, dtype: str) -> None:
    draft = Path(path).with_name("draft.npy")
    np.save(draft, eval(code, makers(name + code, dtype)))
    draft.replace(path)


def make_file(path: str, code: str) -> None:
    draft = Path(path).with_name("draft" + Path(path).suffix)
    exec(code, makers(code, "float64") | {"path": str(draft)})
    draft.replace(path)


def digest(result: Array, check: str) -> dict[str, Any]:
    """The shape, the ends and a fixed random sample of a result: small enough to keep."""
    values = np.asarray(eval(check, {"np": np, "r": result}))
    places = np.arange(values.size)
    if values.size > SAMPLE_SIZE:
        inner = np.random.default_rng(0).integers(values.size, size=SAMPLE_SIZE)
        places = np.concatenate([places[:256], inner, places[-256:]])
    return {"shape": np.array(values.shape), "sample": values.flat[places]}


def compare(result: str, reference: str, check: str, tolerance: float | None) -> str:
    """How the array in one file differs from the digest in another, or "" if it does not."""
    ours, theirs = digest(np.load(result, mmap_mode="r"), check), np.load(reference)
    if not np.array_equal(ours["shape"], theirs["shape"]):
        return f"shape {ours['shape']}, not {theirs['shape']}"
    got, wanted = ours["sample"], theirs["sample"]
    if tolerance is None:
        steps = [float(np.finfo(x.dtype).eps) for x in (got, wanted) if x.dtype.kind in "fc"]
        tolerance = max(steps) ** 0.5 if got.dtype.kind in "fc" else 0
    if tolerance:
        sizes = np.abs(wanted[np.isfinite(wanted)])
        typical = float(np.median(sizes) or sizes.mean(dtype=float)) if sizes.size else 0
        close = np.isclose(got, wanted, tolerance, tolerance * typical, equal_nan=True)
    else:
        close = (got == wanted) | ((got != got) & (wanted != wanted))
    if close.all():
        return ""
    first = close.argmin()
    return f"{(~close).sum()} of {close.size} differ, such as {got[first]} for {wanted[first]}"
