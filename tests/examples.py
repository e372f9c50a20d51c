#!/usr/bin/env python3
"""Run every example that the documentation shows: examples.py TCALC BUILTINS.json

A built-in's example must succeed and print something. The help topics, the manual page, and the
`console` blocks of README.md and docs/ must print what they show: "$ " starts a shell command, as
in a transcript, and the lines of one text that start with the prompt make one session.
"""

import json
import re
import shlex
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from transcripts import ROOT, Case, parse, run_all

PROMPTS = ("tcalc> ", "  ...> ")


def session(place: str, blocks: list[str]) -> list[Case]:
    lines = [line for block in blocks for line in block.splitlines()]
    typed = "\n".join(line[len(PROMPTS[0]) :] for line in lines if line.startswith(PROMPTS))
    command = f"tcalc -i --no-init --to pretty <<'END'\n{typed}\nEND"
    shown = [line for line in lines if not line.startswith(PROMPTS)]
    return [Case(place, command, shown)] if typed else []


def builtins(table: Path) -> Iterator[list[Case]]:
    for row in json.loads(table.read_text(encoding="utf-8")):
        command = f"tcalc -e {shlex.quote(row['example'])} > printed && test -s printed"
        yield [Case(f"the example of {row['name']}", command)]


def topics() -> Iterator[list[Case]]:
    for topic in (ROOT / "src/repl/topics.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        blocks = [textwrap.dedent(block) for block in topic.split("\n\n")]
        name = topic.partition(":")[0]
        yield session(f"help {name}", [block for block in blocks if block.startswith(PROMPTS)])


def manual() -> list[Case]:
    text = (ROOT / "man/tcalc.1").read_text(encoding="utf-8")
    shown = "".join(re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", text, re.MULTILINE | re.DOTALL))
    for escape, character in ((r"\(aq", "'"), (r"\-", "-"), (r"\e", "\\")):
        shown = shown.replace(escape, character)
    return parse("the examples of man/tcalc.1", shown)


def page(path: Path) -> list[Case]:
    text, name = path.read_text(encoding="utf-8"), str(path.relative_to(ROOT))
    commands, sessions = [], []
    for block in re.finditer(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if block[1].startswith(PROMPTS):
            sessions.append(block[1])
        else:
            commands += parse(name, block[1], text.count("\n", 0, block.start(1)) + 1)
    return commands + session(name, sessions)


def main(tcalc: Path, table: Path) -> int:
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    return run_all("examples", [*map(page, pages), manual(), *topics(), *builtins(table)], tcalc)


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
