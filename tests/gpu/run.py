#!/usr/bin/env python3
"""Compare the GPU with the CPU: run.py TCALC BUILTINS.json [--all] [--double] [NAME...]

Runs the scripts in cases/, and each built-in's probe: on one dtype, or with --all on every one that
it takes. With --double, which needs the test double, each allocation also fails in turn.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from probes import CATEGORY, Probe, read_probes  # noqa: E402
from sweep import Verdict, Way, compare_ways, report  # noqa: E402

# Only the cases' kernels are worth the real NVRTC's time in a quick run.
ON_GPU = Way("cuda", 64, ["--device", "cuda"])
ON_DOUBLE_ALONE = Way("cuda", 64, ["--device", "cuda"], {"DOUBLE_NVRTC": ""})
PROBES_AT_ONCE = 60
PREFERRED_DTYPES = ["complex64", "float32", "int32", "bool"]

# Each takes scratch space, a module, a handle or a plan, and most do so to update x in place.
SETUP = "x = cuda([[2.0, 1], [1, 3]]); k = cuda([1, 0, 1]); m = cuda([True, False]); c = cpu(x)"
FALLIBLE = [
    "x = x + sum(expand(x, 9000, 2, 2))",
    "x[k] = x[k] * 2",
    "x[m] = x[1:]",
    "x = x[::-1] @ x",
    "x = irfft(2 * rfft(x))",
    "x = cumsum(sort(x), 0)",
    "x = inv(x)",
    "x = x * det(x)",
    "x = solve_triangular(x, x, upper=True)",
    "x = lfilter(x[0], [1], x)",
    "x = cholesky([x, x])[0]",
    "x = eigh(x)[1]",
    "x = svd([x, x])[0][0]",
    "x = svd(x)[0]",
]


def run_script(tcalc: str, script: Path) -> list[Verdict]:
    done = subprocess.run([tcalc, script], capture_output=True, text=True, check=False)
    return [(script.name, f"{done.stderr}[{done.returncode}]" if done.returncode else None)]


def fail_allocations(tcalc: str, statement: str) -> list[Verdict]:
    """A failure is one clear error, x stays as it was, nothing leaks, and a second try works."""
    lines = [
        SETUP,
        statement,
        f"if equal(cpu(x), c) {{ print(1); {statement} }}",
        "equal(cpu(x), c)",
    ]
    found: list[Verdict] = []
    first_after_setup = 5  # the device's flag, then x, k and m
    for number in range(first_after_setup, 100):
        with tempfile.NamedTemporaryFile("r") as log:
            done = subprocess.run(
                [tcalc, "-q", "-i", "--no-init"],
                input="\n".join(lines),
                env={**os.environ, "DOUBLE_FAIL_AT": str(number), "DOUBLE_LOG": log.name},
                capture_output=True,
                text=True,
                check=False,
            )
            if "failure" not in log.read():
                break
        fine = done.stdout.split() == ["1", "0"] and done.stderr.count("error:") == 1
        why = None if fine and not done.returncode else f"{done.stdout}{done.stderr}"
        found.append((f"{statement} [allocation {number} fails]", why))
    return found or [(statement, "it allocates nothing")]


def by_dtype(probes: list[Probe], every_dtype: bool) -> list[tuple[str, list[Probe]]]:
    if every_dtype:
        return [(dtype, probes) for dtype in CATEGORY]
    shares: dict[str, list[Probe]] = {}
    for probe in probes:
        dtype = next(dtype for dtype in PREFERRED_DTYPES if CATEGORY[dtype] in probe.takes)
        shares.setdefault(dtype, []).append(probe)
    return list(shares.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tcalc")
    parser.add_argument("table", type=Path)
    parser.add_argument("names", nargs="*", help="of built-ins or scripts; default: all")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--double", action="store_true")
    arguments = parser.parse_intermixed_args()
    tcalc, names = arguments.tcalc, set(arguments.names)

    probes = [p for p in read_probes(arguments.table) if not names or p.name in names]
    scripts = [path for path in sorted((HERE / "cases").glob("*.tc")) if path.stem != "same"]
    way = ON_GPU if arguments.all else ON_DOUBLE_ALONE
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(run_script, tcalc, s) for s in scripts if not names or s.stem in names]
        for dtype, share in by_dtype(probes, arguments.all):
            for first in range(0, len(share), PROBES_AT_ONCE):
                some = share[first : first + PROBES_AT_ONCE]
                jobs.append(pool.submit(compare_ways, tcalc, some, dtype, (5, 7), [way]))
        if arguments.double:
            jobs += [pool.submit(fail_allocations, tcalc, statement) for statement in FALLIBLE]
        found = [verdict for job in jobs for verdict in job.result()]
    return report("gpu", found)


if __name__ == "__main__":
    sys.exit(main())
