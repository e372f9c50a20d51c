"""tcalc beside PyTorch in eager mode, with the data on the device.

Both are timed as tcalc's timeit does it: the median of samples that each queue runs for at least
half a millisecond and end when the device is idle. Each result is first compared with the CPU's.
"""

import re
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import torch
from workloads import GROUPS, SIZES, Row

SECONDS, SHORTEST_SAMPLE = 0.05, 5e-4
PROCESSES = 8  # that compile and check at once
TOLERANCES = {"float16": 2e-3, "float32": 1e-4, "complex64": 1e-4}


class Case(NamedTuple):
    group: str
    row: Row
    dtype: str

    def inputs(self) -> dict[str, str]:
        used = " ".join([self.row.code, *self.row.inputs.values()])
        return {n: code for n, code in self.row.inputs.items() if re.search(rf"\b{n}\b", used)}

    def setup(self) -> list[str]:
        names = {**SIZES, "t": self.dtype, **self.inputs()}
        return [f"{name} = {code}" for name, code in names.items()]


def seconds_for(work: Callable[[], Any], runs: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(runs):
        work()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], Any]) -> float:
    work()
    runs = 1
    while seconds_for(work, runs) < SHORTEST_SAMPLE:
        runs *= 2
    samples: list[float] = []
    while len(samples) < 3 or sum(samples) < SECONDS:
        samples.append(seconds_for(work, runs))
    return statistics.median(samples) / runs


def copy_bandwidth() -> float:
    source = torch.empty(2**30, dtype=torch.uint8, device="cuda")
    target = torch.empty_like(source)
    return 2 * len(source) / median_seconds(lambda: target.copy_(source))


def time_torch(case: Case) -> tuple[float, Any]:
    """The seconds, and the input z."""
    names = {**vars(torch), **vars(torch.linalg), **vars(torch.fft), "polar": torch.polar}
    with torch.device("cuda"):
        exec("\n".join(case.setup()), names)
    code = compile(case.row.torch or case.row.code, "row", "eval")
    return median_seconds(lambda: eval(code, names)), names.get("z", names.get("k"))


def error_statements(case: Case) -> list[str]:
    """They leave in `answer` how far the GPU's result is from the CPU's, in proportion."""
    widened = f"manual_seed(1); {{}} = cdouble(cpu({case.row.code}))"
    return [
        widened.format("ours"),
        'set_default_device("cpu")',
        *(f"{name} = cpu({name})" for name in case.inputs()),
        widened.format("theirs"),
        "answer = norm(flatten(ours - theirs)) / norm(flatten(theirs))",
        "del ours, theirs",
    ]


def time_statements(case: Case) -> list[str]:
    return [f"answer = timeit({case.row.code}, seconds={SECONDS})"]


def ask_tcalc(
    tcalc: str,
    environment: dict[str, str],
    cases: dict[int, Case],
    statements: Callable[[Case], list[str]],
) -> dict[int, float]:
    """One process serves them all, as starting CUDA is slow. A case that fails has no answer."""
    lines = [
        "; ".join(['set_default_device("cuda")', *case.setup(), *statements(case)])
        + f"; print({number}, float(answer))"
        for number, case in cases.items()
    ]
    command = [tcalc, "-q", "-i", "--no-init", "-p", "6"]
    done = subprocess.run(
        command, input="\n".join(lines), env=environment, stdout=subprocess.PIPE, text=True
    )
    return {int(n): float(answer) for n, answer in map(str.split, done.stdout.splitlines())}


def table_line(case: Case, ours: float, bandwidth: float) -> str:
    theirs, z = time_torch(case)
    share = f"{case.row.passes * z.nbytes / ours / bandwidth:.0%}" if case.row.passes else ""
    cells = [
        f"`{case.row.code}`",
        case.dtype,
        " x ".join(map(str, z.shape)),
        *(f"{1e3 * seconds:.3g}" for seconds in (ours, theirs)),
        f"{theirs / ours:.2f}" + ("*" if theirs / ours < case.row.target else ""),
        share,
    ]
    return f"| {' | '.join(cells)} |"


def report(tcalc: str, environment: dict[str, str], pattern: str) -> bool:
    """Print the rows whose group or code matches; tell whether all ran and were right."""
    chosen = [
        Case(group, row, dtype)
        for group, rows in GROUPS.items()
        for row in rows
        if re.search(pattern, f"{group} {row.code}")
        for dtype in row.dtypes
    ]
    cases = dict(enumerate(chosen))
    shares = [{n: cases[n] for n in list(cases)[first::PROCESSES]} for first in range(PROCESSES)]
    with ThreadPoolExecutor(PROCESSES) as pool:
        found = pool.map(lambda some: ask_tcalc(tcalc, environment, some, error_statements), shares)
    errors = {number: error for some in found for number, error in some.items()}
    times = ask_tcalc(tcalc, environment, cases, time_statements)

    bandwidth = copy_bandwidth()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}.", end=" ")
    print(f"A copy on the device moves {bandwidth / 1e9:.0f} GB/s. * marks a missed target.\n")
    print("| expression | dtype | shape | tcalc ms | PyTorch ms | ratio | of copy |")
    print("|---|---|---|--:|--:|--:|--:|")
    all_right = True
    for number, case in cases.items():
        if number == 0 or case.group != cases[number - 1].group:
            print(f"| **{case.group}** |")
        if number in times:
            print(table_line(case, times[number], bandwidth), flush=True)
        error = errors.get(number, float("nan"))
        if number not in times or not error <= TOLERANCES.get(case.dtype, 1e-12):
            print(f"FAILED: {case.row.code} in {case.dtype}, with an error of {error}")
            all_right = False
    return all_right
