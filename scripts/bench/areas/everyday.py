"""Idioms on the shapes that people have: points, images, grids, volumes and embeddings."""

from rows import Expression, Row

INPUTS = {
    **{name: "randn(400_001, 3)" for name in "pq"},
    **{name: "randn(400_001)" for name in "uw"},
    **{name: "randn(703, 911)" for name in "fh"},
    "centre": "randn(3)",
    "turn": "randn(3, 3)",
    "few": "randn(1501, 3)",
    "labels": "randint(0, 50, 400_001)",
    "images": "randn(8, 97, 101, 12)",
    "gain": "randn(12)",
    "mask": "rand(703, 911, dtype='float64') < 0.5",
    "i": "randint(0, 703, 200_000)",
    "j": "randint(0, 911, 200_000)",
    "volume": "randn(91, 93, 95)",
    "table": "randn(5000, 64)",
    "tokens": "randint(0, 5000, 64, 200)",
    "rgb": "randint(0, 255, 1001, 1003, 3, dtype='uint8')",
}

OF_REALS = """
    p - centre; p * w[:, None]; sum(p * q, 1); cross(p, q); mean(p, 0); p @ turn; p[labels]
    p / vector_norm(p, dim=1, keepdim=True); p[:, 0] * p[:, 1] + p[:, 2]; p[w > 0]; argmax(p, 1)
    cumsum(p, 0); p[:, [2, 1, 0]]; softmax(p, 1); stack([w, u], 1); cat([p, q], 1)
    sum((few[:, None] - few)**2, -1); images * gain + gain; mean(images, (1, 2)); sum(images, -1)
    amax(reshape(images[:, :96, :100], (8, 48, 2, 50, 2, 12)), (2, 4)); images[:, ::2, ::2] + 1
    f[1:-1, 2:] + f[1:-1, :-2] + f[2:, 1:-1] + f[:-2, 1:-1] - 4 * f[1:-1, 1:-1]
    roll(f, 1, 0) + roll(f, -1, 1) - 2 * f; where(mask, f, h); f[i, j]; sum(f * mask) / sum(mask)
    (f > 0) & (h < 1) | mask; sum(f * h, 0); sum(volume, (0, 2)); mean(table[tokens], 1)"""
OF_COMPLEX = """
    f * h; f * conj(h); f * mask; f + 1j; real(f) * imag(f); sum(abs(f)**2, 0); p * w[:, None]
    sum(p, 1); conj(f.T) * 2"""
OF_BYTES = "rgb / 255; sum(rgb, -1); rgb + rgb; amax(rgb); rgb[..., 0] > 100"


def rows(codes: str, dtype: str) -> list[Row]:
    return [
        Expression("everyday shapes", code.strip(), INPUTS, 0.9, (dtype,), jax="", numexpr="")
        for line in codes.strip().splitlines()
        for code in line.split(";")
    ]


ROWS: list[Row] = [
    *rows(OF_REALS, "float32"),
    *rows(OF_COMPLEX, "complex64"),
    *rows(OF_BYTES, "uint8"),
    *rows("f * h + f; sum(f, 1)", "float16"),
]
