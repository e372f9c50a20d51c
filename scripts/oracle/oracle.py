"""Compare tcalc with PyTorch on seeded random programs: in dtype, shape, values and errors.

A program depends only on its kind, the seed and its number. Each disagreement is printed with its
program, which runs after `tcalc -f build/oracle/pools.tc`. The status is 1 if there was one.
"""

import argparse
import importlib
import json
import random
import re
import sys
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import torch
from compare import Program, is_excused, judge, run_reference, run_tcalc
from differences import is_inexact
from draw import Draw
from kinds import KINDS, NOT_COMPARED
from pools import make_pools, write_prelude

WRITERS = ("elementwise", "structure", "algebra", "planning")
BATCH = 500

# Batches take turns at these, which must all agree with the reference.
WAYS = (
    "tcalc --threads 1",
    "tcalc --threads 3",
    "tcalc --threads 2 --default-dtype float32",
    "TCALC_ISA=avx2 tcalc --threads 2",
    "tcalc --threads 2",
    "tcalc --threads 2 --no-fuse",
    "TCALC_ISA=baseline tcalc --threads 1",
)


def uncovered(table: Path) -> list[str]:
    known = {*KINDS, *" ".join(NOT_COMPARED).split()}
    return [
        row["name"]
        for row in json.loads(table.read_text())
        if row["takes"] and row["name"] not in known
    ]


def write_program(draw: Draw, name: str, label: str, budget: int | None) -> Program:
    draw.begin(label, budget)
    result = KINDS[name].write(draw, name)
    text = "; ".join([*draw.statements, f"result = {result}"])
    subject = f"grad {draw.differentiated}" if draw.differentiated else name
    return Program(name, subject, label, text, KINDS[name].tolerance, draw.largest)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tcalc")
    parser.add_argument("table", type=Path, help="builtins.json")
    parser.add_argument("kinds", nargs="*", help="built-ins, or other kinds such as updates")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0, help="skip the batches before this program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--elements", type=int, help="in each operand; by default mostly few")
    parser.add_argument("--repeats", type=int, default=3, help="like disagreements to print")
    options = parser.parse_intermixed_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"no such kind of program: {', '.join(sorted(unknown))}")
    return options


@dataclass
class Tally:
    repeats: int
    excused: int = 0
    written: Counter[str] = field(default_factory=Counter)
    compared: Counter[str] = field(default_factory=Counter)
    complaints: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, program: Program, way: str, had_values: bool, complaint: str | None) -> None:
        self.written[program.kind] += 1
        self.compared[program.kind] += had_values
        if complaint and is_excused(program, complaint):
            self.excused += 1
        elif complaint:
            key = program.subject, re.sub(r"(?<=differ).*|\d+", "", complaint)
            self.complaints[key] += 1
            if self.complaints[key] <= self.repeats:
                print(f"FAIL {program.label} [{way}] {complaint}")
                print(f"  {program.text}", flush=True)

    def report(self) -> int:
        # A kind whose programs are mostly errors on both sides would agree, and prove nothing.
        for name, count in self.written.items():
            if self.compared[name] < count / 4 - 5:
                self.complaints[name, "errors"] += 1
                print(f"FAIL {name}: only {self.compared[name]} of {count} programs gave values")
        print(
            f"oracle: {self.written.total()} programs, {self.compared.total()} with values, "
            f"{self.excused} excused, {self.complaints.total()} disagreements"
        )
        return 1 if self.complaints else 0


def main() -> int:
    for module in WRITERS:
        importlib.import_module(module)
    options = read_options()
    if missing := uncovered(options.table):
        sys.exit(f"oracle: no program calls {', '.join(missing)}; see scripts/oracle/kinds.py")
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    pools, draw, tally = make_pools(), Draw(), Tally(options.repeats)
    precise_pools = {
        name: x.to(torch.promote_types(x.dtype, torch.float64)) if is_inexact(x.dtype) else x
        for name, x in pools.items()
    }
    tcalc = [options.tcalc, "-f", str(write_prelude(pools, options.table.parent / "oracle"))]
    names = options.kinds or list(KINDS)
    weights = [KINDS[name].weight for name in names]
    chosen = random.Random(options.seed).choices(names, weights, k=options.count)

    for start in range(options.first // BATCH * BATCH, options.count, BATCH):
        way = WAYS[start // BATCH % len(WAYS)]
        programs = [
            write_program(draw, name, f"{name} {options.seed}/{number}", options.elements)
            for number, name in enumerate(chosen[start : start + BATCH], start)
        ]
        default_dtype = "float32" if "float32" in way else "float64"
        wanted = [run_reference(program, pools, default_dtype) for program in programs]
        settings, flags = map(str.split, way.split("tcalc"))
        command = ["env", "OMP_WAIT_POLICY=passive", *settings, *tcalc, *flags]
        outcomes = run_tcalc(command, programs, wanted)
        for program, got, want in zip(programs, outcomes, wanted, strict=True):
            had_values = bool(want.parts and got and got.parts)
            tally.add(program, way, had_values, judge(program, got, want, precise_pools))
    return tally.report()


if __name__ == "__main__":
    sys.exit(main())
