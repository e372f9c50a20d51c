"""Runs a batch of programs in one tcalc process, and judges each outcome against the reference."""

import io
import math
import re
import subprocess
import tempfile
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from differences import EXCUSES
from draw import Tolerance
from interpreter import Scope, run
from numpy.typing import NDArray
from pools import dtype_name, to_numpy

MARK = "--- the next program ---"
SHOW = 'for part in {} {{ print("dtype", part.dtype); part }}'


@dataclass(frozen=True)
class Program:
    kind: str
    subject: str  # the kind, or "grad KIND"
    label: str
    text: str  # one line, which binds `result`
    tolerance: Tolerance
    largest: int  # elements in an operand


@dataclass(frozen=True)
class Outcome:
    parts: list[tuple[str, NDArray[Any]]]  # dtype and values
    error: str | None = None
    is_tuple: bool = False


def run_reference(program: Program, pools: Scope, default_dtype: str = "float64") -> Outcome:
    torch.set_default_dtype(getattr(torch, default_dtype))
    scope = dict(pools)
    try:
        run(program.text, scope)
    except (RuntimeError, ValueError, TypeError, IndexError, ArithmeticError) as error:
        return Outcome([], str(error).partition("\n")[0] or type(error).__name__)
    result = scope["result"]
    parts = [torch.as_tensor(x) for x in (result if isinstance(result, tuple) else [result])]
    return Outcome([(dtype_name(x), to_numpy(x)) for x in parts], None, isinstance(result, tuple))


def read_outcome(output: bytes) -> Outcome:
    stream, parts = io.BytesIO(output), []
    for line in iter(stream.readline, b""):
        if line.startswith(b"dtype "):
            parts.append((line.split()[1].decode(), np.lib.format.read_array(stream)))
        elif b"error: " in line:
            return Outcome([], line.partition(b"error: ")[2].decode().strip())
    return Outcome(parts)


def run_tcalc(
    command: list[str], programs: list[Program], wanted: list[Outcome]
) -> list[Outcome | None]:
    """The REPL goes on after an error. None stands for a program that ended the process."""
    lines = []
    for program, want in zip(programs, wanted, strict=True):
        show = "" if want.error else SHOW.format("result" if want.is_tuple else "(result,)")
        lines.append(f'print("{MARK}")\n{program.text}; {show}\n')
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write("".join(lines).encode())
        source.seek(0)
        status = subprocess.call(
            [*command, "-i", "-q", "--no-init", "--to", "npy"],
            stdin=source,
            stdout=output,
            stderr=output,
        )
        output.seek(0)
        before, *outputs = output.read().split(f"{MARK}\n".encode())
    if before or not outputs:
        raise SystemExit(f"tcalc did not start: {before.decode()}")
    if status == 0:
        return [read_outcome(text) for text in outputs]
    done = len(outputs)
    rest = run_tcalc(command, programs[done:], wanted[done:]) if programs[done:] else []
    return [*map(read_outcome, outputs[:-1]), None, *rest]


def agreement(
    program: Program, dtype: str, got: NDArray[Any], want: NDArray[Any]
) -> NDArray[np.bool]:
    same: NDArray[np.bool] = (got == want) | ((got != got) & (want != want))
    roundings, ulps = program.tolerance.roundings, program.tolerance.ulps
    if got.dtype.kind not in "fc" or not ulps or same.all():
        return same
    limits = torch.finfo(getattr(torch, dtype))
    got, want = got.astype(np.complex128), want.astype(np.complex128)
    scale = np.where(np.isfinite(want), abs(want), 0)
    step, floor = min(limits.eps, 2**-23), limits.tiny
    if program.tolerance.normwise:
        floor = max(scale.max(), 1)
    allowed = roundings * limits.eps * (scale + floor) + ulps * step * (scale + floor)
    if program.tolerance.normwise:
        allowed += 8 * step * floor * math.sqrt(program.largest)
    if "complex" in dtype:  # there is one complex infinity, however it is spelt
        same = same | (~np.isfinite(got) & ~np.isfinite(want))
    return np.asarray(same | (abs(got - want) <= allowed), dtype=bool)


def is_excused(program: Program, complaint: str) -> bool:
    return any(
        re.fullmatch(f"(grad )?({kinds})", program.subject) and re.search(words, complaint)
        for kinds, words, _ in EXCUSES
    )


def judge(program: Program, got: Outcome | None, want: Outcome, precise_pools: Scope) -> str | None:
    """What is wrong, if anything."""
    if got is None:
        return "tcalc ended"
    if got.error:
        return None if want.error else f"only tcalc refuses: {got.error}"
    if want.error:
        return f"only PyTorch refuses: {want.error}"
    types = [[(dtype, x.shape) for dtype, x in outcome.parts] for outcome in (got, want)]
    if types[0] != types[1]:
        return f"types differ: tcalc has {types[0]}, PyTorch {types[1]}"
    for place, ((dtype, x), (_, y)) in enumerate(zip(got.parts, want.parts, strict=True)):
        agrees = agreement(program, dtype, x, y)
        if not agrees.all() and program.tolerance.ulps:
            # Where PyTorch's own rounding is the worse, its answer in 64 bits decides.
            for _, precise in run_reference(program, precise_pools).parts[place : place + 1]:
                if precise.shape == x.shape:
                    agrees = agrees | agreement(program, dtype, x, precise.astype(x.dtype))
        if not agrees.all():
            at = tuple(map(int, np.argwhere(~agrees)[0]))
            return f"values differ in part {place} at {at}: tcalc has {x[at]}, PyTorch {y[at]}"
    return None
