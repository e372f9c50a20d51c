"""tcalc beside PyTorch in eager mode, with the data on the device. Both times run from the call to
the moment the device is idle."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch

COMPLEX = ("complex64", "complex128")
LONG = {name: (2**26,) for name in "zwu"}
SQUARE = {name: (8192, 8192) for name in "zw"}


@dataclass(frozen=True)
class Row:
    code: str  # reads the same in both languages
    inputs: Mapping[str, tuple[int, ...]]
    dtypes: tuple[str, ...] = COMPLEX
    target: float | None = None  # times PyTorch's speed
    passes: int = 0  # tensors of the size of z that must cross the bus, if that is the limit


ROWS = [
    Row("sqrt(z * conj(w) + u) / (z + 2)", LONG, target=3, passes=4),
    Row("exp(1j * z) * w + u * 0.5", LONG, target=3, passes=4),
    Row("log(z * z + 1) - tanh(w)", LONG, target=3, passes=3),
    Row("sum(abs(z - w) ** 2)", LONG, target=3, passes=2),
    Row("z + w", LONG, ("float16", "float32", *COMPLEX), passes=3),
    Row("exp(z)", LONG, passes=2),
    Row("z + w[0]", SQUARE, ("float32",), passes=2),
    Row("z + w.T", SQUARE, ("float32", "complex64"), passes=3),
    Row("sum(z, 0)", SQUARE, ("float32",), passes=1),
    Row("sum(z, 1)", SQUARE, ("float32",), passes=1),
    Row("argmax(z)", SQUARE, ("float32",), passes=1),
    Row("cumsum(z, 0)", LONG, ("float32",), passes=2),
    Row("z[z > 0]", LONG, ("float32",)),
    Row("argsort(z)", {"z": (2**23,)}, ("float32",)),
    Row("z @ w", {"z": (4096, 4096), "w": (4096, 4096)}, ("float32", *COMPLEX), target=0.95),
    Row("z @ w", {"z": (2**18, 4, 4), "w": (2**18, 4, 4)}),
    Row("fft(z)", {"z": (2**12, 2**12)}, target=0.95),
    Row("solve(z, w)", {"z": (2048, 2048), "w": (2048, 16)}),
    Row("inv(z)", {"z": (2**16, 4, 4)}),
    Row("z * w + u", {name: (64,) for name in "zwu"}, ("complex64",)),
]


def median_seconds(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(15):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[3:])


def copy_bandwidth() -> float:
    source = torch.empty(2**30, dtype=torch.uint8, device="cuda")
    target = torch.empty_like(source)
    return 2 * len(source) / median_seconds(lambda: target.copy_(source))


def time_torch(row: Row, dtype: str) -> float:
    names = {**vars(torch), **vars(torch.linalg), **vars(torch.fft)}
    for name, shape in row.inputs.items():
        names[name] = torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")
    code = compile(row.code, "row", "eval")
    return median_seconds(lambda: eval(code, names))


def time_tcalc(tcalc: str, environment: dict[str, str], row: Row, dtype: str) -> float | None:
    setup = [f"{name} = randn({shape}, dtype={dtype})" for name, shape in row.inputs.items()]
    program = "; ".join([*setup, f"warm = {row.code}", "del warm", f"timeit({row.code})"])
    command = [tcalc, "--device", "cuda", program]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    return None if done.returncode else float(done.stdout)


def report(tcalc: str, environment: dict[str, str]) -> bool:
    """Print the table; tell whether every row ran."""
    bandwidth = copy_bandwidth()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"a copy on the device moves {bandwidth / 1e9:.0f} GB/s")
    print(f"{'':58}{'tcalc ms':>9}{'torch ms':>9}{'ratio':>7}{'of copy':>8}  target")
    complete = True
    for row in ROWS:
        for dtype in row.dtypes:
            theirs = time_torch(row, dtype)
            torch.cuda.empty_cache()
            ours = time_tcalc(tcalc, environment, row, dtype)
            if ours is None:
                complete = False
                continue
            size = torch.Size(row.inputs["z"]).numel() * getattr(torch, dtype).itemsize
            share = f"{row.passes * size / ours / bandwidth:.0%}" if row.passes else ""
            missed = ", missed" if theirs / ours < (row.target or 0) else ""
            print(
                f"{row.code:32}{dtype:11}{'x'.join(map(str, row.inputs['z'])):15}"
                f"{1e3 * ours:9.3f}{1e3 * theirs:9.3f}{theirs / ours:7.2f}{share:>8}  "
                f"{row.target or ''}{missed}",
                flush=True,
            )
    return complete
