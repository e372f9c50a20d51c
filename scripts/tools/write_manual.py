"""Write tcalc-language(7): write_manual.py TEMPLATE TOPICS BUILTINS.json

The template's line @TOPICS@ becomes the topics of `help`, and @FUNCTIONS@ the table of built-ins.
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

# roff would print these as typographic marks, which cannot be pasted into a program.
LITERALS = str.maketrans(
    {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}
)


def escape(text: str) -> str:
    """Text that is safe at the start of a line and in a macro's arguments."""
    text = text.translate(LITERALS).replace('"', r"\(dq")
    text = re.sub(r"[^\x00-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", text)
    return r"\&" + text if text.startswith(".") else text


def prose(text: str) -> Iterator[str]:
    """Backquotes and names of functions become bold, and each sentence starts a line."""
    pieces = [escape(piece) for piece in " ".join(text.split()).split("`")]
    pieces[::2] = [re.sub(r"(\w+)\(\)", r"\\fB\1\\fP()", piece) for piece in pieces[::2]]
    pieces[1::2] = [rf"\fB{piece}\fP" for piece in pieces[1::2]]
    for sentence in re.split(r"(?<=[.?!]) (?=[A-Z\\])", "".join(pieces)):
        for line in textwrap.wrap(sentence, 74, break_long_words=False, break_on_hyphens=False):
            yield r"\&" + line if line.startswith(".") else line


def literal(text: str, options: str = "") -> Iterator[str]:
    yield ".Bd -literal -offset 2n" + options
    yield from (escape(line.rstrip()) for line in textwrap.dedent(text).splitlines())
    yield ".Ed"


def topics(text: str) -> Iterator[str]:
    for topic in text.split("\n== ")[2:]:  # after the file's preface and the introduction
        heading, *paragraphs = topic.strip().split("\n\n")
        yield ".Ss " + heading.partition(": ")[2]
        for index, paragraph in enumerate(paragraphs):
            if paragraph.startswith(" "):
                yield from literal(paragraph)
                continue
            if index > 0:
                yield ".Pp"
            yield from prose(paragraph)


def functions(rows: list[dict[str, Any]]) -> Iterator[str]:
    for family, members in groupby(rows, lambda row: row["family"]):
        yield f".Ss {family}"
        yield ".Bl -tag -width 2n"
        for row in members:
            rest = escape(row["signature"].removeprefix(row["name"]))
            yield rf'.It Ic {row["name"]} Ns No "{rest}"'
            alias = f" Also called `{row['alias']}`." if row["alias"] else ""
            yield from prose(row["summary"] + alias)
            yield from literal(row["example"], " -compact")
        yield ".El"


def main(template: str, topic_text: str, table: str) -> None:
    parts = {"@TOPICS@": topics(topic_text), "@FUNCTIONS@": functions(json.loads(table))}
    for line in template.splitlines():
        print(*parts.get(line, [line]), sep="\n")


if __name__ == "__main__":
    main(*(Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]))
