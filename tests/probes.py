"""The built-in table's probes, and the inputs that they may name (see eval/builtin.h)."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

DTYPES = {
    "boolean": ["bool"],
    "integral": ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"],
    "floating": ["float16", "bfloat16", "float32", "float64"],
    "complex": ["complex32", "complex64", "complex128"],
}
CATEGORY = {dtype: category for category, dtypes in DTYPES.items() for dtype in dtypes}
TENSORS = ("x", "y", "v", "w", "a", "h")


@dataclass(frozen=True)
class Probe:
    name: str
    family: str
    code: str
    takes: tuple[str, ...]

    @property
    def tensors(self) -> list[str]:
        words = re.findall(r"\w+", re.sub(r'"[^"]*"', "", self.code))
        return [name for name in TENSORS if name in words]


def read_probes(table: Path) -> list[Probe]:
    rows = json.loads(table.read_text())
    return [
        Probe(row["name"], row["family"], row["probe"], tuple(row["takes"]))
        for row in rows
        if row["takes"]
    ]


def inputs(dtype: str, m: int, n: int) -> str:
    """One line of tcalc that binds the inputs. They are made of exact operations on uniform
    numbers, so they are the same on every instruction set and device."""
    draw = {
        "boolean": "rand(*shape) < 0.5",
        "integral": "floor(1 + 7 * rand(*shape))",
        "floating": "4 * rand(*shape) - 2",
        "complex": "complex(4 * rand(*shape) - 2, 4 * rand(*shape) - 2)",
    }[CATEGORY[dtype]]
    if CATEGORY[dtype] in ("floating", "complex"):
        a = "draw((n, n)) / n + diag(linspace(3, 5, n))"
        h = "(a + a.mH) / 2"
    elif dtype == "bool":
        a, h = "triu(ones(n, n)) - triu(ones(n, n), 2)", "eye(n)"
    else:
        a = "diag(4 + arange(n) % 100) + diag(ones(n - 1), 1)"
        h = "a + diag(ones(n - 1), -1)"
    return (
        f"manual_seed(7); t = {dtype}; m = {m}; n = {n}; draw(shape) = {draw}; "
        "x = t(draw((m, n))); y = t(draw((m, n))); v = t(draw((n,))); w = t(draw((n,))); "
        f"a = {a}; h = t({h}); a = t(a); k = int64(rand(n) * n)"
    )


def run_lines(
    command: list[str], prelude: str, lines: list[str], environment: dict[str, str] | None = None
) -> dict[int, str]:
    """Run the lines in as few processes as their errors allow; return the errors by line."""
    errors: dict[int, str] = {}
    start = 0
    while start < len(lines):
        steps = [f'{line}\nprint("done")' for line in lines[start:]]
        done = subprocess.run(
            command,
            input="\n".join([prelude, *steps]),
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            check=False,
        )
        start += done.stdout.split().count("done")
        if done.returncode != 0:
            message = [line for line in done.stderr.splitlines() if "warning" not in line]
            errors[min(start, len(lines) - 1)] = "\n".join([*message[:12], f"[{done.returncode}]"])
        start += 1
    return errors
