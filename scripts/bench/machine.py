"""Runs and times processes, all with the same cores and the same OpenBLAS kernel.

Nothing here imports NumPy: a child's peak memory starts from its parent's.
"""

import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DESCRIBE_OPENBLAS = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
library.openblas_get_config.restype = library.openblas_get_corename.restype = ctypes.c_char_p
print(library.openblas_get_config().split()[1].decode(), library.openblas_get_corename().decode())
"""


class Failure(Exception):
    """A command or a peer could not do what a row asks."""


@dataclass
class Run:
    seconds: float
    peak: int
    output: str


def run(command: str | list[str]) -> Run:
    words = ["bash", "-o", "pipefail", "-c", command] if isinstance(command, str) else command
    if not isinstance(command, str):
        words = [os.environ.get(word[1:], word) if word[:1] == "$" else word for word in words]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        streams = [
            (os.POSIX_SPAWN_DUP2, output.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, errors.fileno(), 2),
        ]
        program, environment = shutil.which(words[0]), dict(os.environb)
        if not program:
            raise Failure(f"{words[0]} is not installed")
        start = time.perf_counter()
        child = os.posix_spawn(
            program, words, environment, file_actions=streams, setsigdef=[signal.SIGPIPE]
        )
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            complaint = errors.read(400).decode(errors="replace").strip()
            raise Failure(complaint or f"status {os.waitstatus_to_exitcode(status)}")
        return Run(seconds, usage.ru_maxrss * 1024, output.read(1 << 20).decode(errors="replace"))


def wants_more(count: int, spent: float, budget: float) -> bool:
    """Timings fill their budget, and there are three unless they are long."""
    return spent < budget or (count < 3 and spent < 10 * budget)


def run_often(command: str | list[str], budget: float) -> Run:
    """The median run."""
    runs = [run(command)]
    while wants_more(len(runs), sum(one.seconds for one in runs), budget):
        runs.append(run(command))
    seconds = statistics.median_low(one.seconds for one in runs)
    return Run(seconds, max(one.peak for one in runs), runs[0].output)


class Peers:
    """One process for each peer, started when first asked for. Between requests it is stopped,
    because idle thread pools spin and would slow whoever is timed next."""

    def __init__(self) -> None:
        self.processes: dict[str, subprocess.Popen[str]] = {}

    def ask(self, peer: str, function: str, *arguments: object) -> Any:  # noqa: ANN401
        if peer not in self.processes:
            self.processes[peer] = subprocess.Popen(
                [sys.executable, HERE / "peer.py", peer],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        process = self.processes[peer]
        assert process.stdin and process.stdout
        process.send_signal(signal.SIGCONT)
        print(json.dumps([function, arguments]), file=process.stdin, flush=True)
        line = process.stdout.readline()
        if not line:
            raise Failure(f"the process ended with status {self.processes.pop(peer).wait()}")
        process.send_signal(signal.SIGSTOP)
        reply = json.loads(line)
        if "error" in reply:
            raise Failure(reply["error"])
        return reply["value"]

    def close(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()


def confine(threads: int) -> None:
    """Children inherit the cores, and so do the pools of JAX and tcalc, which count them."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM", "POLARS_MAX"):
        os.environ[f"{library}_THREADS"] = str(threads)
    os.environ |= {"JAX_ENABLE_X64": "1", "JAX_PLATFORMS": "cpu"}


def system_library(name: str) -> str:
    """The path of the system's copy, where a Python may have brought its own."""
    known = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout
    return next(line.split()[-1] for line in known.splitlines() if f"{name} " in line)


def share_kernel() -> str:
    """Makes the peers' OpenBLAS use the kernel that tcalc picks, and describes that."""
    if "avx512f" in describe_hardware():
        narrowed = os.environ.get("TCALC_ISA") == "avx2"
        os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell" if narrowed else "SkylakeX")
    path = system_library("libopenblas.so.0")
    version, kernel = run(["$PYTHON", "-c", DESCRIBE_OPENBLAS, path]).output.split()
    os.environ["OPENBLAS_CORETYPE"] = kernel
    return f"OpenBLAS {version} for tcalc, the {kernel} kernel for all"


def describe_hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    vectors = [flag for flag in ("avx512f", "avx2") if flag in facts.get("flags", "").split()]
    model = facts.get("model name", os.uname().machine)
    return ", ".join([model, *vectors[:1], f"{len(os.sched_getaffinity(0))} threads"])
