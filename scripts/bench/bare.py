"""The library calls under tcalc's functions, with nothing around them, named as a peer's are.

They use the system's OpenBLAS and FFTW, as tcalc does. A row that is no slower than its bare call
is bound by the library. Results stay in whatever form the library gives them, and are not checked.
"""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from arrays import Array
from machine import system_library

LETTERS = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
COMPLEX_NAMES = {"syevd": "heevd", "orgqr": "ungqr"}
FFTW_MEASURE = 0


@functools.cache
def library(name: str) -> Any:  # noqa: ANN401
    return ctypes.CDLL(system_library(name), os.RTLD_LOCAL | os.RTLD_DEEPBIND)


@functools.cache
def space(name: str, count: int, dtype: str) -> Array:
    """Memory that stays from call to call, so that no page is fresh."""
    return np.zeros(count, dtype)


def by_reference(value: int | str | Array) -> object:
    if isinstance(value, int):
        return ctypes.byref(ctypes.c_int(value))
    return value.encode() if isinstance(value, str) else ctypes.c_void_p(value.ctypes.data)


class Problem:
    """A copy of a matrix, which Fortran sees transposed, with ample space to work in."""

    def __init__(self, matrix: Array) -> None:
        self.n, self.m = matrix.shape if matrix.flags.c_contiguous else matrix.shape[::-1]
        self.dtype, self.is_complex = matrix.dtype.name, matrix.dtype.kind == "c"
        self.size = 8 * max(matrix.shape) ** 2 + 200 * max(matrix.shape)
        self.a = self.copy("a", matrix)
        self.work = (self.spare("work"), self.size)
        self.reals = [self.spare("reals")] * self.is_complex
        self.integers = space("integers", self.size, "int32")

    def spare(self, name: str) -> Array:
        return space(name, self.size, self.dtype)

    def copy(self, name: str, matrix: Array) -> Array:
        self.spare(name)[: matrix.size] = matrix.ravel("K")
        return self.spare(name)

    def call(self, name: str, *arguments: int | str | Array) -> list[Array]:
        name = COMPLEX_NAMES.get(name, name) if self.is_complex else name
        function = getattr(library("libopenblas.so.0"), f"{LETTERS[self.dtype]}{name}_")
        function(*map(by_reference, (*arguments, 0)))
        return [self.a[:0]] * 3


def lu(a: Array) -> list[Array]:
    p = Problem(a)
    return p.call("getrf", p.m, p.n, p.a, p.m, p.integers)


def solve(a: Array, b: Array) -> list[Array]:
    p = Problem(a)
    return p.call("gesv", p.n, b.size // p.n, p.a, p.n, p.integers, p.copy("b", b), p.n)


def inv(a: Array) -> list[Array]:
    p = Problem(a)
    p.call("getrf", p.n, p.n, p.a, p.n, p.integers)
    return p.call("getri", p.n, p.a, p.n, p.integers, *p.work)


def cholesky(a: Array) -> list[Array]:
    p = Problem(a)
    return p.call("potrf", "L", p.n, p.a, p.n)


def qr(a: Array) -> list[Array]:
    p = Problem(a)
    k = min(p.m, p.n)
    p.call("geqrf", p.m, p.n, p.a, p.m, p.spare("scales"), *p.work)
    return p.call("orgqr", p.m, k, k, p.a, p.m, p.spare("scales"), *p.work)


def svd(a: Array, job: str = "S") -> list[Array]:
    p = Problem(a)
    results = (p.spare("values"), p.spare("left"), p.m, p.spare("right"), p.n)
    return p.call("gesdd", job, p.m, p.n, p.a, p.m, *results, *p.work, *p.reals, p.integers)


def eigh(a: Array, job: str = "V") -> list[Array]:
    p = Problem(a)
    work = (*p.work, *[p.spare("reals"), p.size] * p.is_complex, p.integers, p.size)
    return p.call("syevd", job, "L", p.n, p.a, p.n, p.spare("values"), *work)


def eig(a: Array, job: str = "V") -> list[Array]:
    p = Problem(a)
    values = [p.spare("values"), *[p.spare("imaginary")] * (not p.is_complex)]
    vectors = (p.spare("left"), p.n, p.spare("right"), p.n)
    return p.call("geev", "N", job, p.n, p.a, p.n, *values, *vectors, *p.work, *p.reals)


det = slogdet = lu
pinv = svd
svdvals = matrix_rank = cond = functools.partial(svd, job="N")
eigvalsh = functools.partial(eigh, job="N")
eigvals = functools.partial(eig, job="N")


def matmul(a: Array, b: Array) -> list[Array]:
    (m, k), n, dtype = a.shape, b.shape[1], a.dtype.name
    one, zero, c = np.ones(1, dtype), np.zeros(1, dtype), space("c", m * n, dtype)
    gemm = getattr(library("libopenblas.so.0"), f"{LETTERS[dtype]}gemm_")
    gemm(*map(by_reference, ("N", "N", n, m, k, one, b, n, a, k, zero, c, n)))
    return [c]


def dimensions(source: Array, target: Array, shape: tuple[int, ...], axes: list[int]) -> list[Any]:
    """Their count, and FFTW's table of lengths and strides."""
    steps = [[stride // x.itemsize for stride in x.strides] for x in (source, target)]
    table = [value for axis in axes for value in (shape[axis], steps[0][axis], steps[1][axis])]
    return [len(axes), (ctypes.c_ssize_t * len(table))(*table)]


def plan_transform(kind: str, x: Array, axes: list[int]) -> Callable[[], None]:
    """A measured plan on all threads. Real input to a complex transform is widened beforehand."""
    wide = np.result_type(x, np.complex64)
    shape, halved = list(x.shape), list(x.shape)
    if kind == "_c2r":
        shape[axes[-1]] = 2 * (x.shape[axes[-1]] - 1)
    elif kind == "_r2c":
        halved[axes[-1]] = x.shape[axes[-1]] // 2 + 1
    source = np.empty_like(x, x.dtype if kind == "_r2c" else wide)
    target = np.zeros(shape, x.real.dtype) if kind == "_c2r" else np.zeros(halved, wide)
    suffix = "f" if wide == np.complex64 else ""

    def fftw(name: str) -> Any:  # noqa: ANN401
        return getattr(library(f"libfftw3{suffix}_omp.so.3"), f"fftw{suffix}_{name}")

    fftw("init_threads")()
    fftw("plan_with_nthreads")(int(os.environ["OMP_NUM_THREADS"]))
    fftw("set_timelimit")(ctypes.c_double(1))
    planner = fftw(f"plan_guru64_dft{kind}")
    planner.restype = ctypes.c_void_p
    others = [axis for axis in range(x.ndim) if axis not in axes]
    tables = [v for some in (axes, others) for v in dimensions(source, target, tuple(shape), some)]
    arrays = map(by_reference, (source, target))
    plan = ctypes.c_void_p(planner(*tables, *arrays, *[-1] * (not kind), FFTW_MEASURE))
    source[...] = x
    return functools.partial(lambda execute, *_: execute(plan), fftw("execute"), source, target)


def transform(kind: str, count: int | None) -> Callable[..., None]:
    """Along the last `count` dims, or all of them."""
    plans: dict[object, Callable[[], None]] = {}

    def run(x: Array, axis: int | None = None) -> None:
        key = (x.shape, x.strides, x.dtype, axis)
        if key not in plans:
            axes = list(range(x.ndim))[-(count or x.ndim) :] if axis is None else [axis]
            plans[key] = plan_transform(kind, x, axes)
        plans[key]()

    return run


fft = ifft = transform("", 1)
fft2 = ifft2 = transform("", 2)
fftn = ifftn = transform("", None)
rfft, rfft2, rfftn = (transform("_r2c", count) for count in (1, 2, None))
irfft, irfft2, irfftn = (transform("_c2r", count) for count in (1, 2, None))
