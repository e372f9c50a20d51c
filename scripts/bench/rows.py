"""The kinds of row that a file in areas/ may list in its ROWS.

A row's target is the least ratio of the fastest peer's time to tcalc's. Rows are reported by
group, and a group in MEAN_TARGETS must also reach a geometric mean.
"""

from dataclasses import dataclass, field

REAL = ("float32", "float64")
COMPLEX = ("complex64", "complex128")
DOUBLE = ("float64", "complex128")

MEAN_TARGETS = {"complex functions": 5.0}


@dataclass(frozen=True)
class Expression:
    """One expression, timed inside each system, once for each of `dtypes`.

    `inputs` maps names to NumPy code, which may use np, the dtype t, rng, and the makers in
    arrays.py, such as randn(4, 4). Those that the expression names are made once and shared.

    The peers get `code` with PyTorch's names flattened as tcalc's are, and `dim=` respelt for
    NumPy and JAX. Where that does not serve, give a peer its own text (np, scipy, torch, jnp and
    jax are in scope), or "" to leave it out. numexpr sits out whatever it cannot do.

    `check` is NumPy code that turns a result r into what is compared: "abs(r)" where a phase is
    free, "r.std()" for random numbers.

    In a `tentative` row nobody has checked that each peer has such a function and means the same by
    it. One that fails or gives another result is named and left out; the row fails if all are.
    """

    group: str
    code: str
    inputs: dict[str, str]
    target: float = 1.0
    dtypes: tuple[str, ...] = ("float64",)
    label: str = ""
    numpy: str | None = None
    torch: str | None = None
    jax: str | None = None
    numexpr: str | None = None
    check: str = "r"
    tolerance: float | None = None  # by default, one that suits the result's dtype
    tentative: bool = False


@dataclass(frozen=True)
class Footprint:
    """The peak memory of an expression, against its inputs, its output and `spare` bytes."""

    group: str
    code: str
    inputs: dict[str, str]
    dtypes: tuple[str, ...] = ("float64",)
    spare: int = 16_000_000
    label: str = ""


@dataclass(frozen=True)
class Loop:
    """A tcalc script, as a whole process, against Python snippets without their imports.

    `peers` maps "python", "numpy" or "torch" to a snippet. All must print the same numbers.
    """

    group: str
    label: str
    script: str
    peers: dict[str, str]
    target: float = 1.0
    tolerance: float = 1e-6


@dataclass(frozen=True)
class Process:
    """Whole processes, which must print the same numbers.

    A command is a line for the shell or, where the shell's own start would count, a list of
    words. It runs in a scratch folder, with $TCALC, $PYTHON and $ROOT set. `files` maps the names
    of files to put there to NumPy code, as for Expression, that writes to `path`. If the commands
    write files, `verify` is a line, not timed, that prints numbers from them after each.
    """

    group: str
    label: str
    command: str | list[str]
    peers: dict[str, str | list[str]]
    target: float = 1.0
    files: dict[str, str] = field(default_factory=dict)
    verify: str = ""
    tolerance: float = 1e-6


Row = Expression | Footprint | Loop | Process
