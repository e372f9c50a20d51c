"""Time tcalc beside its peers, check its results, and print each ratio beside its target.

Rows are listed in the files of areas/, in the forms that rows.py describes. The status is 1 if a
result is wrong or a row cannot run; a missed target is only marked.

A long run can be made in pieces: stop it at any time, and go on with the same --json and --resume.
"""

import argparse
import importlib
import importlib.metadata
import os
import re
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import machine
import report
from measure import Bench, Outcome
from report import Result
from rows import Expression, Footprint, Loop

ROOT = machine.HERE.parent.parent
PACKAGES = ("numpy", "scipy", "torch", "jax", "numexpr", "polars")

Jobs = list[tuple[str, Callable[[], Outcome]]]
Groups = dict[str, Jobs]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", help='regular expressions that "AREA: GROUP: ROW" must all match')
    add("--peers", type=lambda text: text.split(","), help="such as numpy,torch; or none")
    add("--reuse", action="store_true", help="take the peers' saved timings, where there are any")
    add("--list", action="store_true", help="name the rows and run nothing")
    add("--json", type=lambda text: Path(text).resolve(), help="a file to append each row to")
    add("--resume", action="store_true", help="leave out the rows that the JSON file has")
    add("--markdown", action="store_true", help="summarise the JSON file and run nothing")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--tcalc", type=Path, default=ROOT / "build/tcalc")
    add("--folder", type=Path, default=ROOT / "build/bench", help="for inputs and saved timings")
    arguments = parser.parse_args()
    if (arguments.resume or arguments.markdown) and not arguments.json:
        parser.error("--resume and --markdown need --json")
    return arguments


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


def measure(title: str, label: str, job: Callable[[], Outcome]) -> Result:
    try:
        outcome = job()
    except machine.Failure as failure:
        outcome = Outcome(fault=str(failure))
    peers = {peer: seconds for peer, (seconds, _) in outcome.peers.items()}
    return Result(title, label, **(vars(outcome) | {"peers": peers}))


def run_group(title: str, rows: Jobs, log: Path | None) -> list[Result]:
    width = max(len(title) - 2, 14, *(len(label) for label, _ in rows))
    report.print_heading(title, width)
    results = []
    for label, job in rows:
        results.append(measure(title, label, job))
        report.print_row(results[-1], width)
        if log:
            report.append(log, results[-1])
    report.print_mean(title, results, width)
    return results


def run_groups(groups: Groups, bench: Bench, arguments: argparse.Namespace) -> list[Result]:
    tcalc = str(arguments.tcalc.resolve())
    os.environ |= {"TCALC": tcalc, "PYTHON": sys.executable, "ROOT": str(ROOT)}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.folder)
    machine.confine(arguments.threads)
    print(f"{machine.describe_hardware()}; {machine.share_kernel()}")
    print(", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES))

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("out of time"))
    try:
        return [x for title in groups for x in run_group(title, groups[title], arguments.json)]
    finally:
        bench.peers.close()


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.peers, arguments.reuse)
    groups = find_rows(bench, arguments.patterns)
    names = [(title, label) for title in groups for label, _ in groups[title]]
    if not names:
        sys.exit("no row matches")
    if arguments.list:
        print(*map(": ".join, names), sep="\n")
        return 0

    known = report.read(arguments.json) if arguments.resume or arguments.markdown else {}
    results = [known[name] for name in names if name in known]
    left = {t: [job for job in jobs if (t, job[0]) not in known] for t, jobs in groups.items()}
    if arguments.markdown:
        report.print_markdown(results)
    elif len(results) < len(names):
        results += run_groups({t: jobs for t, jobs in left.items() if jobs}, bench, arguments)
    missed = sum(result.missed for result in results)
    faulty = sum(bool(result.fault) for result in results)
    count = f"{len(results)} of {len(names)}" if len(results) < len(names) else len(names)
    print(f"\n{count} rows, {missed} under target, {faulty} wrong or unable to run")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
