"""Keeps measured rows as JSON Lines, and prints them as text or as Markdown."""

import json
import math
import statistics
from dataclasses import dataclass, field, fields
from pathlib import Path

from rows import MEAN_TARGETS


@dataclass
class Result:
    group: str = ""
    label: str = ""
    seconds: float = math.nan
    peak: int = 0
    peers: dict[str, float] = field(default_factory=dict)
    floors: dict[str, float] = field(default_factory=dict)  # of a miss: what it cannot beat
    ratio: float = math.nan
    target: float = 1.0
    fault: str = ""  # a wrong result, or a system that could not run the row
    remark: str = ""

    @property
    def missed(self) -> bool:
        return self.ratio < self.target


def append(path: Path, result: Result) -> None:
    facts = {part.name: getattr(result, part.name) for part in fields(Result)}
    known = {name: value for name, value in facts.items() if value == value}  # JSON has no nan
    with path.open("a") as file:
        print(json.dumps(known), file=file)


def read(path: Path | None) -> dict[tuple[str, str], Result]:
    """The latest measurement of each row, by group and label."""
    lines = path.read_text().splitlines() if path and path.exists() else []
    results = [Result(**json.loads(line)) for line in lines]
    return {(result.group, result.label): result for result in results}


def time_text(seconds: float) -> str:
    if math.isnan(seconds):
        return "-"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.3g} {unit}"


def ratio_text(ratio: float, target: float | None) -> str:
    if math.isnan(ratio) or target is None:
        return f"{'-' if math.isnan(ratio) else f'{ratio:.2f}x':>8}{'':12}"
    return f"{ratio:7.2f}x {target:5.2f}x {'MISS' if ratio < target else '':4}"


def peer_texts(result: Result) -> list[str]:
    """Fastest first."""
    return [
        f"{peer} {time_text(result.peers[peer])}"
        for peer in sorted(result.peers, key=result.peers.__getitem__)
    ]


def floor_texts(result: Result) -> list[str]:
    return [f"{name} {time_text(seconds)}" for name, seconds in result.floors.items()]


def with_ratios(results: list[Result]) -> list[Result]:
    return [result for result in results if not math.isnan(result.ratio)]


def mean_ratio(results: list[Result]) -> float:
    return statistics.geometric_mean(result.ratio for result in with_ratios(results))


def print_heading(title: str, width: int) -> None:
    print(f"\n{title:{width + 2}} {'tcalc':>9}   ratio target      {'peak':>7}  peers")


def print_row(result: Result, width: int) -> None:
    print(
        f"  {result.label:{width}} {time_text(result.seconds):>9}"
        f"{ratio_text(result.ratio, result.target)} {result.peak / 1e6:4.0f} MB  "
        f"{', '.join(peer_texts(result))}{result.remark}"
        + "".join(f"; {text}" for text in floor_texts(result))
        + (f"\n    {result.fault}" if result.fault else ""),
        flush=True,
    )


def print_mean(title: str, results: list[Result], width: int) -> None:
    if len(with_ratios(results)) > 1:
        mean = ratio_text(mean_ratio(results), MEAN_TARGETS.get(title))
        print(f"  {'geometric mean':{width + 10}}{mean}".rstrip())


def print_ranking(results: list[Result]) -> None:
    """Worst first, and then the rows that have no ratio."""
    width = max(len(result.label) for result in results)
    sections = {
        "wrong or unable to run": [result for result in results if result.fault],
        "worst first": sorted(with_ratios(results), key=lambda result: result.ratio),
        "no peer has it": [result for result in results if not result.peers and not result.fault],
    }
    for title, members in sections.items():
        if members:
            print_heading(title, width)
            for result in members:
                print_row(result, width)
            print_mean(title, members, width)


def print_table(heading: str, rows: list[list[str]]) -> None:
    columns = heading.split(", ")
    for cells in [columns, ["---"] * len(columns), *rows]:
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")


def code_text(result: Result) -> str:
    return f"`{' '.join(result.label.split())}`"


def summary_of(title: str, results: list[Result]) -> list[str]:
    worst = min(results, key=lambda result: result.ratio)
    targets = [result.target for result in results]
    target = " to ".join(f"{value:.2g}x" for value in sorted({min(targets), max(targets)}))
    if title in MEAN_TARGETS:
        target += f", mean {MEAN_TARGETS[title]:.2g}x"
    mean = f"{mean_ratio(results):.2f}x"
    return [title, str(len(results)), mean, f"{worst.ratio:.2f}x {code_text(worst)}", target]


def miss_of(result: Result) -> list[str]:
    peer = [*peer_texts(result), result.remark][0]
    ratio = "fails" if result.fault else f"{result.ratio:.2f}x"
    times = [time_text(result.seconds), peer, ", ".join(floor_texts(result))]
    return [result.group, code_text(result), *times, ratio, f"{result.target:.2g}x"]


def print_markdown(results: list[Result]) -> None:
    """A line for each group, then one for each row that failed or missed its target."""
    groups: dict[str, list[Result]] = {}
    for result in with_ratios(results):
        groups.setdefault(result.group, []).append(result)
    summaries = [summary_of(title, members) for title, members in groups.items()]
    print_table("work, rows, geometric mean, worst row, target", summaries)
    if misses := [miss_of(result) for result in results if result.missed or result.fault]:
        print()
        print_table("work, row, tcalc, fastest peer, floor, ratio, target", misses)
