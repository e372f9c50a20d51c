"""Linear algebra: large matrices, batches of small and of middling ones, and norms."""

from typing import Any

from rows import COMPLEX, DOUBLE, REAL, Expression, Loop, Row

LARGE, SMALL, MIDDLING = "large factorisations", "batches of small matrices", "middling batches"


def row(group: str, code: str, shape: tuple[int, ...], **options: Any) -> Row:  # noqa: ANN401
    inputs = {
        "a": f"regular(*{shape})",
        "h": f"positive(*{shape})",
        "x": f"randn(*{shape})",
        "g": f"randn(*{shape}) / {shape[-1]} ** 0.5",
        "b": f"randn(*{shape[:-1]}, {1 if group == SMALL else 10})",
    }
    defaults: dict[str, Any] = {
        "target": {LARGE: 0.95, SMALL: 3}.get(group, 1),
        "dtypes": REAL + COMPLEX if group == SMALL else DOUBLE,
        "label": f"{code} {'x'.join(map(str, shape))}",
        "numexpr": "",
    }
    return Expression(group, code, inputs, **(defaults | options))


def square(code: str, side: int, **options: Any) -> Row:  # noqa: ANN401
    return row(LARGE, code, (side, side), **options)


def small_loop(label: str, step: str, numpy_step: str) -> Row:
    matrix = "[[4, 1, 0, 2], [1, 5, 1, 0], [0, 1j, 6, 1], [2, 0, 1, 7]]"
    script = f"""
        a = {matrix} / 8; x = cdouble([1, 0, 0, 0])
        for i in range(20000) {{ x = {step}; x = x / norm(x) }}
        print(abs(x[0]))"""
    snippet = f"""
        import scipy.linalg
        a = np.array({matrix}) / 8; x = np.array([1, 0, 0, 0j])
        for i in range(20000):
            x = {numpy_step}; x = x / np.linalg.norm(x)
        print(abs(x[0]))"""
    return Loop("loops over small tensors", label, script, {"numpy": snippet}, 3)


PHASE = "abs(r)"
SOLUTION = "lstsq(x, b)[0]"

ROWS: list[Row] = [
    square("solve(a, b)", 1500),
    square("inv(a)", 1100),
    square("slogdet(a)[1]", 1500),
    square("cholesky(h)", 1900),
    square("lu(x)[2]", 1300, numpy="scipy.linalg.lu(x)[2]", check=PHASE),
    square("qr(x)[0]", 900),
    square("svd(x)[0]", 450, check=PHASE),
    square("svdvals(x)", 700),
    square("eigh(h)[1]", 650, check=PHASE),
    square("eigvalsh(h)", 900),
    square("eigvals(x)", 300, check="np.sort(abs(r))"),
    square("matrix_exp(g)", 550),
    square("sqrtm(g + 3 * eye(250))", 250, torch="", jax=""),
    square("logm(g + 3 * eye(250))", 250, torch="", jax=""),
    row(LARGE, "pinv(x)", (900, 350)),
    row(LARGE, "lstsq(x, b)", (9000, 250), numpy=SOLUTION, torch=SOLUTION, jax=SOLUTION),
    *(
        row(SMALL, code, (count, side, side))
        for count, side in ((100_000, 3), (20_000, 8))
        for code in ("solve(a, b)", "inv(a)", "det(a)", "cholesky(h)")
    ),
    row(SMALL, "matrix_exp(g)", (10_000, 3, 3)),
    row(SMALL, "matrix_exp(g)", (3_000, 8, 8)),
    *(
        row(MIDDLING, code, shape)
        for shape in ((4000, 12, 12), (200, 50, 50))
        for code in ("solve(a, b)", "inv(a)", "cholesky(h)", "eigvalsh(h)", "svdvals(x)")
    ),
    row(MIDDLING, "matrix_exp(g)", (200, 24, 24)),
    row(MIDDLING, "qr(x)[0]", (400, 40, 24)),
    *(
        row("norms", code, (2900, 2900), dtypes=("float32", "complex128"))
        for code in ("norm(x)", "norm(x - g)", "vector_norm(x, dim=0)", "matrix_norm(x, ord=1)")
    ),
    small_loop("solve 4x4", "solve(a, x)", "np.linalg.solve(a, x)"),
    small_loop("matrix_exp 4x4", "matrix_exp(a) @ x", "scipy.linalg.expm(a) @ x"),
]
