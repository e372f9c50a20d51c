#!/usr/bin/env python3
"""Run transcript tests: transcripts.py TCALC FILE...

A transcript is a series of shell commands, each followed by exactly what it prints:

    # A comment says where the expected values come from.
    $ tcalc '[1, 2] +
    > [3, 4, 5]'
    <program>:1:8: error: ...
    [1]

"> " continues a command. Standard error is mixed with standard output, a status other than 0 is a
last line "[N]", and "..." matches anything within a line. The commands of one file run in order
in one empty folder, with $ROOT set to the source tree.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIME_LIMIT = 120


@dataclass
class Case:
    place: str
    command: str
    expected: list[str] = field(default_factory=list)


def parse(name: str, text: str, first_line: int = 1) -> list[Case]:
    cases: list[Case] = []
    for number, line in enumerate(text.splitlines(), first_line):
        if line.startswith("$ "):
            cases.append(Case(f"{name}:{number}", line[2:]))
        elif not cases or line.startswith("#"):
            continue
        elif line.startswith(">") and not cases[-1].expected:
            cases[-1].command += "\n" + line[2:]
        else:
            cases[-1].expected.append(line)
    return cases


def matches(expected: str, actual: str) -> bool:
    pattern = ".*".join(map(re.escape, expected.rstrip("\n").split("...")))
    return re.fullmatch(pattern, actual.rstrip("\n")) is not None


def run(case: Case, folder: str, tcalc: Path) -> str | None:
    """Return a report of how the case failed, or None."""
    environment = {
        **os.environ,
        "PATH": f"{tcalc.parent}{os.pathsep}{os.environ['PATH']}",
        "ROOT": str(ROOT),
        "COLUMNS": "80",
        "LINES": "24",
        **{f"XDG_{kind}_HOME": f"{folder}/.{kind}" for kind in ("CACHE", "CONFIG", "STATE")},
    }
    done = subprocess.run(
        ["timeout", str(TIME_LIMIT), "bash", "-c", case.command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    actual = done.stdout.decode(errors="replace") + (f"[{done.returncode}]" * bool(done.returncode))
    expected = "\n".join(case.expected)
    if matches(expected, actual):
        return None
    return f"FAIL {case.place}\n$ {case.command}\n-- expected\n{expected}\n-- got\n{actual[:2000]}"


def can_run(case: Case) -> bool:
    """AddressSanitizer cannot start in a limited address space."""
    return not ("TCALC_SANITIZED" in os.environ and "ulimit -v" in case.command)


def run_series(cases: list[Case], tcalc: Path) -> list[str | None]:
    with tempfile.TemporaryDirectory() as folder:
        return [run(case, folder, tcalc) for case in cases if can_run(case)]


def run_all(title: str, series: list[list[Case]], tcalc: Path) -> int:
    """Run each series in a folder of its own, report, and return an exit status."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda cases: run_series(cases, tcalc.resolve()), series)
        verdicts = [verdict for result in results for verdict in result]
    failures = [verdict for verdict in verdicts if verdict]
    for failure in failures:
        print(failure)
    print(f"{title}: {len(verdicts) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures or not verdicts else 0


def main(arguments: list[str]) -> int:
    series = [parse(name, Path(name).read_text(encoding="utf-8")) for name in arguments[1:]]
    return run_all("transcripts", series, Path(arguments[0]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
