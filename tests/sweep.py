#!/usr/bin/env python3
"""Sweep the built-in table: sweep.py TCALC BUILTINS.json [NAME...]

Every function must take the dtypes that its row claims, and agree with itself however it is run:
fused or not, on one thread or many, on each instruction set. Every gradient must agree with finite
differences, for real and for complex input, and so must the gradients of those gradients.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from probes import CATEGORY, Probe, inputs, read_probes, run_lines

# Asking for these is an error, never a zero.
NO_GRADIENT: set[str] = set()
NO_SECOND_GRADIENT = {"digamma"}

# There is no complex dtype made of bfloat16.
NO_BFLOAT = {"complex", "polar", "view_as_complex"}

# BLAS, LAPACK and FFTW round differently on different numbers of threads.
LIBRARY_FAMILIES = {"Products", "Linear algebra", "Factorisations", "Norms"}
LIBRARY_FAMILIES |= {"Fourier transforms", "Interpolation", "Filters"}
LIBRARY_USERS = {"cov", "corrcoef"}

AGREE = """
def agree(got, want, ulps) {
    assert got.shape == want.shape, "the shapes differ"
    step = 0
    if is_floating_point(got) or is_complex(got) { step = finfo(got.dtype).eps }
    got = cdouble(got); want = cdouble(want)
    scale = item(sum(abs(nan_to_num(want, 0, 0, 0)))) / max(1, numel(want))
    assert all(isclose(got, want, ulps * step, ulps * step * scale, True)), "the values differ"
}
"""


@dataclass(frozen=True)
class Way:
    """A way to run that must give the results of the default way, to within `ulps`."""

    label: str
    ulps: int
    options: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)


SMALL_WAYS = [
    Way("--no-fuse", 4, ["--no-fuse"]),
    Way("baseline", 64, environment={"TCALC_ISA": "baseline"}),
    Way("avx2", 64, environment={"TCALC_ISA": "avx2"}),
]
LARGE_WAYS = [Way("5 threads", 0, ["--threads", "5"])]
LARGE_DTYPES = ["int32", "float32", "complex128"]

Verdict = tuple[str, str | None]


def verdicts(probes: list[Probe], errors: dict[int, str], label: str) -> Iterator[Verdict]:
    for index, probe in enumerate(probes):
        yield f"{probe.code} [{label}]", errors.get(index)


def compare_ways(
    tcalc: str, probes: list[Probe], dtype: str, size: tuple[int, int], ways: list[Way]
) -> list[Verdict]:
    probes = [probe for probe in probes if CATEGORY[dtype] in probe.takes]
    probes = [probe for probe in probes if dtype != "bfloat16" or probe.name not in NO_BFLOAT]
    prelude = inputs(dtype, *size) + AGREE
    with tempfile.TemporaryDirectory() as folder:
        saves = [f'save(tensor({p.code}), "{folder}/{p.name}.npy")' for p in probes]
        errors = run_lines([tcalc, "--threads", "1"], prelude, saves)
        found = list(verdicts(probes, errors, dtype))
        probes = [probe for index, probe in enumerate(probes) if index not in errors]
        for way in ways:
            checks = [
                f'agree(tensor({p.code}), load("{folder}/{p.name}.npy"), '
                f"{1024 if p.family in LIBRARY_FAMILIES or p.name in LIBRARY_USERS else way.ulps})"
                for p in probes
            ]
            errors = run_lines([tcalc, *way.options], prelude, checks, way.environment)
            found += verdicts(probes, errors, f"{dtype}, {way.label}")
    return found


def gradient_check(probe: Probe, order: int) -> str:
    names = ", ".join(probe.tensors)
    # A nudged h must stay Hermitian, and outside a function's domain there is nothing to check.
    inner = ", ".join("(h + h.mH) / 2" if name == "h" else name for name in probe.tensors)
    define = f"probe({names}) = tensor({probe.code}); f({names}) = nan_to_num(1.0 * probe({inner}))"
    shrink = f"given = ({names},)\nif not all(isfinite(probe(*given))) {{ given = inside(given) }}"
    loss = f"lambda {names}: sum(abs2(f({names}) + 0.5))"
    checked = "f" if order == 1 else f"grad({loss}, argnums={tuple(range(len(probe.tensors)))})"
    return f"{define}\n{shrink}\ngradcheck({checked}, given, atol=1e-6, rtol=1e-5)"


INSIDE = """
def inside(given) {
    for low in (0.1, 1.1) {
        moved = ()
        for tensor in given { moved += (low + abs(tensor) / 3,) }
        if all(isfinite(probe(*moved))) { break }
    }
    return moved
}
"""


def check_gradients(tcalc: str, probes: list[Probe], dtype: str, order: int) -> list[Verdict]:
    probes = [probe for probe in probes if CATEGORY[dtype] in probe.takes and probe.tensors]
    lines = [gradient_check(probe, order) for probe in probes]
    errors = run_lines([tcalc], inputs(dtype, 3, 4) + INSIDE, lines)
    for index, probe in enumerate(probes):
        if probe.name in (NO_GRADIENT if order == 1 else NO_GRADIENT | NO_SECOND_GRADIENT):
            if "gradient" not in errors.get(index, "") or "finite" in errors[index]:
                errors[index] = "asking for its gradient should be an error"
            else:
                del errors[index]
    return list(verdicts(probes, errors, f"{dtype}, gradient of order {order}"))


def report(name: str, found: list[Verdict]) -> int:
    """Print the failures and a count, and give the exit status."""
    failures = [(what, why) for what, why in found if why]
    for what, why in failures:
        print(f"FAIL {what}\n{why}")
    print(f"{name}: {len(found) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures or not found else 0


def main(tcalc: str, table: str, *names: str) -> int:
    probes = [probe for probe in read_probes(Path(table)) if not names or probe.name in names]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            *(
                pool.submit(compare_ways, tcalc, probes, t, (1001, 70), LARGE_WAYS)
                for t in LARGE_DTYPES
            ),
            *(pool.submit(compare_ways, tcalc, probes, t, (5, 7), SMALL_WAYS) for t in CATEGORY),
            *(
                pool.submit(check_gradients, tcalc, probes, t, order)
                for t in ("float64", "complex128")
                for order in (1, 2)
            ),
        ]
        found = [verdict for job in jobs for verdict in job.result()]
    return report("sweep", found)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
