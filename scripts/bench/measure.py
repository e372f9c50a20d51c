"""Measures one row: the peers, then tcalc, whose result is checked against a peer's."""

import contextlib
import hashlib
import json
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from machine import Failure, Peers, run, run_often
from report import Result
from rows import Expression, Footprint, Loop, Process, Row

EXPRESSION_PEERS = ("numpy", "torch", "jax", "numexpr")
CAREFUL_BUDGET = 0.1  # seconds
CACHE_SIZE = 4 << 20  # bytes, below which memory is no limit
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")

Timing = tuple[float, str]  # seconds, and what was printed or the file that holds the result


@dataclass
class Outcome(Result):
    answers: dict[str, str] = field(default_factory=dict)  # by peer, as in Timing
    tentative: bool = False

    def leave_out(self, peer: str) -> None:
        self.peers.pop(peer, None)
        self.remark += f" (not {peer})"


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def compare_printed(ours: str, theirs: str, tolerance: float) -> str:
    got, wanted = ([float(x) for x in NUMBER.findall(text)] for text in (ours, theirs))
    if not wanted or len(got) != len(wanted):
        return f"printed {len(got)} numbers, and the peer {len(wanted)}"
    pairs = zip(got, wanted, strict=True)
    wrong = [(x, y) for x, y in pairs if not math.isclose(x, y, rel_tol=tolerance)]
    return f"printed {wrong[0][0]}, and the peer {wrong[0][1]}" if wrong else ""


def program(paths: dict[str, str], wrapper: str, *statements: str) -> list[str]:
    loads = [f'{name} = {wrapper}(load("{path}"))' for name, path in paths.items()]
    return ["$TCALC", "-e", "\n".join([*loads, *statements])]


@dataclass
class Bench:
    """Works in the current folder, where inputs and the peers' timings are kept."""

    wanted_peers: list[str] | None
    reuse: bool
    budget: float  # seconds for each timing
    peers: Peers = field(default_factory=Peers)

    def make_inputs(self, row: Expression | Footprint, dtype: str) -> dict[str, str]:
        paths = {}
        for name, code in row.inputs.items():
            if re.search(rf"\b{name}\b", row.code):
                paths[name] = f"input-{fingerprint(name, code, dtype)}.npy"
                if not Path(paths[name]).exists():
                    self.peers.ask("numpy", "make_input", paths[name], name, code, dtype)
        return paths

    def time_peer(self, outcome: Outcome, peer: str, key: str, take: Callable[[], Timing]) -> None:
        if self.wanted_peers is not None and peer not in self.wanted_peers:
            return
        settings = [os.environ[name] for name in ("OMP_NUM_THREADS", "OPENBLAS_CORETYPE")]
        saved = Path(f"timing-{fingerprint(peer, key, settings, self.budget)}.json")
        try:
            if not (self.reuse and saved.exists()):
                saved.write_text(json.dumps(take()))
            outcome.peers[peer], outcome.answers[peer] = json.loads(saved.read_text())
        except Failure as failure:
            if outcome.tentative:
                outcome.leave_out(peer)
            elif peer != "numexpr":
                outcome.fault += f"{peer}: {failure}. "

    def finish(self, outcome: Outcome, compare: Callable[[str], str]) -> Outcome:
        """The result is right if it agrees with any peer: they do not all sum accurately."""
        differences = {peer: compare(answer) for peer, answer in outcome.answers.items()}
        if differences and all(differences.values()):
            outcome.fault += "WRONG: " + next(iter(differences.values()))
        elif outcome.tentative:
            for peer in filter(differences.get, differences):
                outcome.leave_out(peer)
        if outcome.peers:
            outcome.ratio = min(outcome.peers.values()) / outcome.seconds
        return outcome

    def measure(self, row: Row, *dtype: str) -> Outcome:
        """Timings are rough, so a miss is measured again in all systems, and that stands."""
        kind = type(row).__name__.lower()
        outcome: Outcome = getattr(self, kind)(row, *dtype)
        if outcome.missed and not self.reuse:
            bench = replace(self, budget=max(self.budget, CAREFUL_BUDGET))
            outcome = getattr(bench, kind)(row, *dtype)
            if outcome.missed and isinstance(row, Expression):
                outcome.floors = bench.floors(row, *dtype)
        return outcome

    def floors(self, row: Expression, dtype: str) -> dict[str, float]:
        """The bare library call if there is one, or else a copy of as much memory."""
        paths = self.make_inputs(row, dtype)
        with contextlib.suppress(Failure):
            call = (row.code, paths, dtype, self.budget)
            return {"bare call": self.peers.ask("bare", "time_bare", *call)}
        size = sum(map(os.path.getsize, [*paths.values(), "result.npy"]))
        if size < CACHE_SIZE:
            return {}
        return {"copy": self.peers.ask("torch", "time_copy", size, self.budget)}

    def expression(self, row: Expression, dtype: str) -> Outcome:
        outcome = Outcome(target=row.target, tentative=row.tentative)
        paths = self.make_inputs(row, dtype)

        def take(peer: str, code: str, reference: str) -> Timing:
            job = (peer, code, paths, dtype, row.check, reference, self.budget)
            return self.peers.ask(peer, "time_expression", *job), reference

        for peer in EXPRESSION_PEERS:
            code = row.code if getattr(row, peer) is None else getattr(row, peer)
            reference = f"result-{fingerprint(peer, code, paths, dtype, row.check)}.npz"
            if code:
                self.time_peer(outcome, peer, reference, partial(take, peer, code, reference))

        # Clones, so that tcalc reads ordinary memory as the peers do, and not mapped files.
        setup = [] if "t" in paths else [f"t = {dtype}"]
        steps = [
            *setup,
            f"print(timeit({row.code}, {self.budget}))",
            f'save({row.code}, "result.npy")',
        ]
        ours = run(program(paths, "clone", *steps))
        outcome.seconds, outcome.peak = float(ours.output), ours.peak
        compare = partial(self.peers.ask, "numpy", "compare", "result.npy")
        return self.finish(outcome, lambda theirs: compare(theirs, row.check, row.tolerance))

    def footprint(self, row: Footprint, dtype: str) -> Outcome:
        paths = self.make_inputs(row, dtype)
        ours = run(program(paths, "", f"result = {row.code}", 'save(result, "result.npy")'))
        allowed = row.spare + sum(os.path.getsize(p) for p in [*paths.values(), "result.npy"])
        remark = f"memory allowed: {allowed / 1e6:.0f} MB"
        return Outcome(peak=ours.peak, ratio=allowed / ours.peak, remark=remark)

    def loop(self, row: Loop) -> Outcome:
        outcome = Outcome(target=row.target)
        for peer, code in row.peers.items():
            take = partial(self.peers.ask, peer, "time_loop", code, self.budget)
            self.time_peer(outcome, peer, code, take)
        ours = run_often(["$TCALC", "-e", row.script], self.budget)
        outcome.seconds, outcome.peak = ours.seconds, ours.peak
        return self.finish(outcome, partial(compare_printed, ours.output, tolerance=row.tolerance))

    def process(self, row: Process) -> Outcome:
        for name, code in row.files.items():
            path = f"input-{fingerprint(code)}{Path(name).suffix}"
            if not Path(path).exists():
                self.peers.ask("numpy", "make_file", path, code)
            with contextlib.suppress(FileNotFoundError):
                os.unlink(name)
            os.link(path, name)

        def take(command: str | list[str]) -> Timing:
            theirs = run_often(command, self.budget)
            return theirs.seconds, run(row.verify).output if row.verify else theirs.output

        outcome = Outcome(target=row.target)
        for peer, command in row.peers.items():
            key = fingerprint(command, row.files, row.verify)
            self.time_peer(outcome, peer, key, partial(take, command))
        ours = run_often(row.command, self.budget)
        outcome.seconds, outcome.peak = ours.seconds, ours.peak
        printed = run(row.verify).output if row.verify else ours.output
        return self.finish(outcome, partial(compare_printed, printed, tolerance=row.tolerance))
