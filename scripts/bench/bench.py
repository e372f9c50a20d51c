"""Time tcalc beside its peers, check its results, and print each ratio beside its target.

Rows are listed in the files of areas/, in the forms that rows.py describes. The status is 1 if a
result is wrong or a row cannot run; a missed target is only marked.
"""

import argparse
import importlib
import importlib.metadata
import math
import os
import re
import signal
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import machine
from measure import Bench, Outcome
from rows import MEAN_TARGETS, Expression, Footprint, Loop

ROOT = machine.HERE.parent.parent
PACKAGES = ("numpy", "scipy", "torch", "jax", "numexpr", "polars")

Groups = dict[str, list[tuple[str, Callable[[], Outcome]]]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", help='regular expressions that "AREA: GROUP: ROW" must all match')
    add("--peers", type=lambda text: text.split(","), help="such as numpy,torch; or none")
    add("--reuse", action="store_true", help="take the peers' saved timings, where there are any")
    add("--list", action="store_true", help="name the rows and run nothing")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--tcalc", type=Path, default=ROOT / "build/tcalc")
    add("--folder", type=Path, default=ROOT / "build/bench", help="for inputs and saved timings")
    return parser.parse_args()


def find_rows(bench: Bench, patterns: list[str]) -> Groups:
    groups: Groups = {}
    for area in sorted(path.stem for path in (machine.HERE / "areas").glob("*.py")):
        for row in importlib.import_module(f"areas.{area}").ROWS:
            if isinstance(row, Expression | Footprint):
                method = getattr(bench, type(row).__name__.lower())
                jobs = {
                    f"{row.label or row.code}  {t}": partial(method, row, t) for t in row.dtypes
                }
            else:
                method = bench.loop if isinstance(row, Loop) else bench.process
                jobs = {row.label: partial(method, row)}
            for label, job in jobs.items():
                if all(re.search(p, f"{area}: {row.group}: {label}") for p in patterns):
                    groups.setdefault(row.group, []).append((label, job))
    return groups


def time_text(seconds: float) -> str:
    if math.isnan(seconds):
        return "-"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.3g} {unit}"


def ratio_text(ratio: float, target: float | None) -> str:
    if math.isnan(ratio) or target is None:
        return f"{'-' if math.isnan(ratio) else f'{ratio:.2f}x':>8}{'':12}"
    return f"{ratio:7.2f}x {target:5.2f}x {'MISS' if ratio < target else '':4}"


def report_group(title: str, rows: list[tuple[str, Callable[[], Outcome]]]) -> list[Outcome]:
    width = max(len(title) - 2, 14, *(len(label) for label, _ in rows))
    print(f"\n{title:{width + 2}} {'tcalc':>9}   ratio target      {'peak':>7}  peers")
    outcomes = []
    for label, job in rows:
        try:
            outcome = job()
        except machine.Failure as failure:
            outcome = Outcome(fault=str(failure))
        outcomes.append(outcome)
        peers = sorted(outcome.peers.items(), key=lambda item: item[1][0])
        times = ", ".join(f"{peer} {time_text(seconds)}" for peer, (seconds, _) in peers)
        print(
            f"  {label:{width}} {time_text(outcome.seconds):>9}"
            f"{ratio_text(outcome.ratio, outcome.target)} {outcome.peak / 1e6:4.0f} MB  "
            f"{times}{outcome.remark}" + (f"\n    {outcome.fault}" if outcome.fault else ""),
            flush=True,
        )
    ratios = [outcome.ratio for outcome in outcomes if not math.isnan(outcome.ratio)]
    if len(ratios) > 1:
        mean = ratio_text(statistics.geometric_mean(ratios), MEAN_TARGETS.get(title))
        print(f"  {'geometric mean':{width + 10}}{mean}".rstrip())
    return outcomes


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.peers, arguments.reuse)
    groups = find_rows(bench, arguments.patterns)
    if not groups:
        sys.exit("no row matches")
    if arguments.list:
        print(*(f"{title}: {name}" for title in groups for name, _ in groups[title]), sep="\n")
        return 0

    tcalc = str(arguments.tcalc.resolve())
    os.environ |= {"TCALC": tcalc, "PYTHON": sys.executable, "ROOT": str(ROOT)}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.folder)
    machine.confine(arguments.threads)
    print(f"{machine.describe_hardware()}; {machine.share_kernel()}")
    print(", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES))

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("out of time"))
    try:
        outcomes = [outcome for group in groups.items() for outcome in report_group(*group)]
    finally:
        bench.peers.close()
    missed = sum(outcome.ratio < outcome.target for outcome in outcomes)
    faulty = sum(bool(outcome.fault) for outcome in outcomes)
    print(f"\n{len(outcomes)} rows, {missed} under target, {faulty} wrong or unable to run")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
