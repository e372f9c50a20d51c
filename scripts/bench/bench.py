"""Time tcalc beside its peers, check its results, and print each ratio beside its target.

Rows are listed in the files of areas/, in the forms that rows.py describes. The status is 1 if a
result is wrong or a row cannot run. A missed target is only marked, and shown beside its floor: the
bare library call, or a copy of as many bytes.

With --all the rows come from survey/ instead: every function in the built-in table, its gradient,
and every file format. Each meets each size once, while dtypes and layouts rotate. The timings are
short, so confirm a gap with a larger --budget. Progress goes to stderr and the ranking to stdout.

A long run can be made in pieces: stop it at any time, and go on with the same --json and --resume.
"""

import argparse
import contextlib
import importlib
import importlib.metadata
import os
import re
import signal
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import machine
import report
from measure import Bench
from report import Result
from rows import Expression, Footprint, Row
from survey import formats, functions

ROOT = machine.HERE.parent.parent
PACKAGES = ("numpy", "scipy", "torch", "jax", "numexpr", "polars")

Jobs = list[tuple[str, Callable[[], Result]]]
Groups = dict[str, Jobs]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", help='regular expressions that "AREA: GROUP: ROW" must all match')
    add("--all", type=Path, metavar="BUILTINS.json", help="survey every function and format")
    add("--seed", type=int, default=1, help="picks the survey's sample")
    add("--whole", action="store_true", help="survey every combination, not a sample")
    add("--budget", type=float, help="seconds for each timing")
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


def listed_rows(arguments: argparse.Namespace) -> dict[str, Iterable[Row]]:
    if arguments.all:
        seed = None if arguments.whole else arguments.seed
        return {"functions": functions.rows(arguments.all, seed), "formats": formats.rows(seed)}
    areas = sorted(path.stem for path in (machine.HERE / "areas").glob("*.py"))
    return {area: importlib.import_module(f"areas.{area}").ROWS for area in areas}


def find_rows(bench: Bench, arguments: argparse.Namespace) -> Groups:
    groups: Groups = {}
    for area, rows in listed_rows(arguments).items():
        for row in rows:
            if isinstance(row, Expression | Footprint):
                jobs = {
                    f"{row.label or row.code}  {t}": partial(bench.measure, row, t)
                    for t in row.dtypes
                }
            else:
                jobs = {row.label: partial(bench.measure, row)}
            for label, job in jobs.items():
                if all(re.search(p, f"{area}: {row.group}: {label}") for p in arguments.patterns):
                    groups.setdefault(row.group, []).append((label, job))
    return groups


def measure(title: str, label: str, job: Callable[[], Result]) -> Result:
    try:
        return replace(job(), group=title, label=label)
    except machine.Failure as failure:
        return Result(title, label, fault=str(failure))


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
    bench = Bench(
        arguments.peers, arguments.reuse, arguments.budget or (0.006 if arguments.all else 0.25)
    )
    groups = find_rows(bench, arguments)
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
        with contextlib.redirect_stdout(sys.stderr if arguments.all else sys.stdout):
            results += run_groups({t: jobs for t, jobs in left.items() if jobs}, bench, arguments)
    if arguments.all and not arguments.markdown:
        report.print_ranking(results)
    missed = sum(result.missed for result in results)
    faulty = sum(bool(result.fault) for result in results)
    count = f"{len(results)} of {len(names)}" if len(results) < len(names) else len(names)
    print(f"\n{count} rows, {missed} under target, {faulty} wrong or unable to run")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
