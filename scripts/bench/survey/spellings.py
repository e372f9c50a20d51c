"""What the built-in table does not say: how peers spell a probe, and what inputs suit it.

A function that appears nowhere here is still measured, with its probe as it stands.
"""


def each(names: str, text: str) -> dict[str, str]:
    return {name: text.replace("$", name) for name in names.split()}


# Timed in place of a probe that does more than its function, or too little to take any time.
CODE = {
    **each("floor_divide remainder fmod pow", "$(x, y)"),
    **each("eigvalsh cholesky", "$(h)"),
    **each("rand randn", "$(m, n, dtype=t)"),
    **each("rand_like randn_like factorial", "$(x)"),
    **each("convolve correlate", '$(v, w[:33], mode="full")'),
    **each("prod cumprod", "$(x, 1)"),
    "randint": "randint(1000, (m, n), dtype=t)",
    "randperm": "randperm(n)",
    "full": "full((m, n), 3, dtype=t)",
    "full_like": "full_like(x, 3)",
    "view_as_complex": "view_as_complex(x[0, :2])",
    "permute": "permute(x, (1, 0))",
    "movedim": "movedim(x, 0, -1)",
    "stft": "stft(v, 64 if n > 64 else 4, return_complex=True)",
    "bincount": "bincount(k, real(v))",
    "det": "det(a / 3)",
    "svd": "svd(a)[0]",
    "eig": "eig(a)[1]",
    "eigvals": "eigvals(a)",
    "eigh": "eigh(h)[1]",
    "matrix_norm": "matrix_norm(x)",
}

# The interval that real inputs are drawn from, where it is not the whole line.
DOMAIN = {
    **each("sqrt rsqrt log log2 log10 log1p lgamma digamma factorial polar", "0.1, 10"),
    "pow": "0.1, 4",
    **each("floor_divide remainder fmod acosh", "1, 10"),
    **each("asin acos atanh", "-1, 1"),
    **each("prod cumprod", "0.99, 1.01"),
}

# What is compared, where results may differ by chance, in order or in phase.
CHECK = {
    **each("rand randn randint rand_like randn_like", "np.array([r.size, r.itemsize])"),
    **each("qr lu", "abs(r)"),
    "svd": "abs(r[:, 0])",  # the vectors of the lesser values are ill conditioned
    "eigh": "abs(r[:, -1])",
    **each("eig eigvals randperm", "np.sort(abs(r), axis=None)"),
}

# The vectors of close eigenvalues differ by far more than rounding, in any two libraries.
TOLERANCE = {"eig": 0.01}

# In 32 bits, PyTorch's gradients of these are off by up to 0.4% from its own in 64.
ROUGH_GRADIENTS = "pow sinc quantile cond"

# Only the Hermitian part of this gradient means anything, and PyTorch gives more.
GRADIENT_CHECK = {"cholesky": "r + r.conj().T"}

# These make views or reserve zeroed pages, which takes as long at any size.
INSTANT = """real imag view_as_real view_as_complex zeros zeros_like eye diag diag_embed meshgrid
    cpu flatten squeeze unsqueeze transpose permute movedim adjoint expand broadcast_to split chunk
    unfold diagonal tensor trace expand_as"""

# Their work grows faster than their inputs, as that of all linear algebra does.
CUBIC = "matmul mm inner tensordot einsum cov corrcoef cond"

# They are given vectors of as many elements as the others' matrices.
LONG = """arange linspace logspace randperm bincount dot cross fftfreq rfftfreq stft convolve
    correlate hann_window hamming_window blackman_window polyfit"""

# Besides the families of comparisons and creation, these have no gradient worth timing.
FLAT = """floor ceil round trunc sign floor_divide nonzero argmax argmin any all count_nonzero
    argsort unique searchsorted bincount histc matrix_rank svd eig eigvals eigh"""

NUMPY = {
    **each("sum mean argmax argmin any all", "x.$()"),
    **each("var std", "x.$(ddof=1)"),
    **each("prod cumprod cumsum", "x.$(1)"),
    **each("zeros ones", "$((m, n), t)"),
    "complex": "x + 1j * y",
    "polar": "x * exp(1j * y)",
    "abs2": "x.real**2 + x.imag**2 if iscomplexobj(x) else x * x",
    "cis": "exp(1j * x)",
    "sgn": "sign(x)",
    "sub": "x - y",
    "rsub": "y - x",
    "mul": "x * y",
    "div": "x / y",
    "neg": "-x",
    "clamp": "x.clip(0, 1)",
    "lerp": "x + 0.25 * (y - x)",
    "frac": "x - trunc(x)",
    "eq": "x == y",
    "ne": "x != y",
    "lt": "x < y",
    "le": "x <= y",
    "gt": "x > y",
    "ge": "x >= y",
    "allclose": "allclose(x, y)",
    "equal": "array_equal(x, y)",
    "rsqrt": "1 / sqrt(x)",
    "sigmoid": "1 / (1 + exp(-x))",
    "lgamma": "gammaln(x)",
    "factorial": "gamma(x + 1)",
    "relu": "maximum(x, 0)",
    "gelu": "x * ndtr(x)",
    "softmax": "softmax(x, axis=-1)",
    "log_softmax": "log_softmax(x, axis=-1)",
    "tensor": "asarray(x)",
    "cpu": "asarray(x)",
    "to": "x.astype('complex128')",
    "meshgrid": "meshgrid(v, w, indexing='ij', copy=False)[1]",
    **each("rand rand_like", "rng.random((m, n), t)"),
    **each("randn randn_like", "rng.standard_normal((m, n), t)"),
    "randint": "rng.integers(1000, size=(m, n)).astype(t, copy=False)",
    "randperm": "rng.permutation(n)",
    "clone": "x.T.copy('K')",
    "flatten": "x.ravel()",
    "unsqueeze": "x[:, None]",
    "transpose": "x.swapaxes(0, 1)",
    "permute": "x.transpose(1, 0)",
    "movedim": "moveaxis(x, 0, -1)",
    "adjoint": "x.conj().T",
    **each("expand expand_as", "broadcast_to(v, (m, n))"),
    "reshape_as": "x.T.reshape(x.shape)",
    "masked_fill": "where(k > 1, v, x)",
    "flip": "flip(x).copy()",
    "repeat": "tile(v, (m, 2))",
    "repeat_interleave": "x.repeat(k % 3, 1)",
    "pad": "pad(pad(x, ((0, 0), (1, 2))), ((1, 0), (2, 1)), mode='reflect')",
    "gather": "take_along_axis(x, broadcast_to(k, (m, n)), 1)",
    "index_select": "x.take(k, 1)",
    "nonzero": "argwhere(x)",
    "max": "x.max(1)",
    "min": "x.min(0)",
    "amax": "x.max()",
    "amin": "x.min()",
    "cummax": "maximum.accumulate(x, 1)",
    "cummin": "minimum.accumulate(x, 0)",
    "argsort": "argsort(x, stable=True)",
    "topk": "sort(partition(x, -2)[:, -2:])[:, ::-1]",
    "histc": "histogram(x, 8)[0]",
    "mm": "x @ y.conj().T",
    "bmm": "x[:, None, :] @ y[:, :, None]",
    "mv": "x @ v",
    "cross": "cross(stack([v, w, v]), stack([w, w * w, v * w]), axis=0)",
    "tensordot": "tensordot(x, a, 1)",
    "einsum": "einsum('ij,jk,k->i', x, a, v, optimize=n > 50)",
    "solve_triangular": "solve_triangular(h, x.mT, check_finite=False)",
    "lstsq": "lstsq(cat([a, x]), cat([h, y]))[0]",
    "vector_norm": "vector_norm(x, ord=3, axis=-1)",
    "lfilter": "lfilter(v[:3], array([1, -0.5, 0.25], t), x)",
    "hann_window": "hanning(n + 1)[:-1].astype(t)",
    "hamming_window": "hamming(n + 1)[:-1].astype(t)",
    "blackman_window": "blackman(n + 1)[:-1].astype(t)",
    **each("fftfreq rfftfreq", "$(n).astype(t, copy=False)"),
    **each("fft ifft rfft irfft fft2 ifft2 rfft2 irfft2", "scipy.fft.$(x, workers=workers)"),
    **each("fftn ifftn rfftn irfftn", "scipy.fft.$(x, workers=workers)"),
}

TORCH = {
    **each("deg2rad rad2deg", "x * $(tensor(1.0)).item() if x.is_complex() else $(x)"),
    "conj": "conj_physical(x)",
    "cpu": "x.cpu()",
    "abs2": "x.real**2 + x.imag**2 if x.is_complex() else x * x",
    "cis": "exp(1j * x)",
    "sign": "sgn(x)",
    "factorial": "exp(lgamma(x + 1))",
    "softmax": "softmax(x, -1)",
    "log_softmax": "log_softmax(x, -1)",
    "tensor": "as_tensor(x)",
    "meshgrid": "meshgrid(v, w, indexing='ij')[1]",
    "flip": "flip(x, (0, 1))",
    "reshape_as": "x.T.reshape_as(x)",
    "expand_as": "v.expand_as(x)",
    "masked_fill": "where(k > 1, v, x)",
    "pad": "pad(pad(x, (1, 2))[None], (2, 1, 1, 0), mode='reflect')[0]",
    "sort": "sort(x)[0]",
    "max": "amax(x, 1)",
    "min": "amin(x, 0)",
    "cummax": "cummax(x, 1)[0]",
    "cummin": "cummin(x, 0)[0]",
    "quantile": "quantile(x, tensor([0.3, 0.9], dtype=t), dim=1)",
    "searchsorted": "searchsorted(sort(v)[0], x.contiguous())",
    "vdot": "vdot(x.flatten(), y.flatten())",
    "kron": "kron(x.contiguous(), y[:2, :2].contiguous())",
    "cross": "cross(stack([v, w, v]), stack([w, w * w, v * w]), dim=0)",
    "lstsq": "lstsq(cat([a, x]), cat([h, y]))[0]",
}
