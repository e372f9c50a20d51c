"""Complex elementwise work on tensors that are far larger than the caches."""

from rows import COMPLEX, Expression, Footprint, Row

INPUTS = {name: "randn(2**23)" for name in "zwu"} | {name: "3 * rand(2**23)" for name in "pq"}
MEMORY, FUNCTIONS, CHAINS, REDUCTIONS = (
    "one memory-bound op",
    "complex functions",
    "fused chains",
    "fused reductions",
)
POLAR = "p * exp(1j * q)"


def rows(group: str, target: float, *codes: str) -> list[Row]:
    return [Expression(group, code, INPUTS, target, COMPLEX) for code in codes]


ROWS: list[Row] = [
    *rows(MEMORY, 1, "z + w", "z * w", "z / w", "abs(z)", "sum(z)"),
    *(
        Expression(
            MEMORY,
            f"z.to({other})",
            INPUTS,
            dtypes=(dtype,),
            numpy=f"z.astype({other})",
            jax=f"z.astype({other})",
        )
        for dtype, other in (COMPLEX, COMPLEX[::-1])
    ),
    *rows(FUNCTIONS, 3, "sqrt(z)", "exp(z)", "log(z)", "tanh(z)", "z ** w"),
    Expression(FUNCTIONS, "polar(p, q)", INPUTS, 3, COMPLEX, numpy=POLAR, jax=POLAR, numexpr=POLAR),
    *rows(FUNCTIONS, 3, "sqrt(z * conj(w) + u) / (z + 2)", "exp(1j * z) * w + log(u)"),
    *rows(CHAINS, 2, "z * conj(w) + u", "(z * w + u) / (z - 2j)", "((z + 2) * z - 3j) * z + w"),
    *rows(REDUCTIONS, 2, "sum(abs(z - w)**2)", "sum(z * conj(w) + u)", "max(abs(z * w))"),
    Footprint("memory", "sqrt(z * conj(w) + u) / (z + 2)", INPUTS, COMPLEX),
]
