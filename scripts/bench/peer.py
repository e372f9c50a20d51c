"""A process that times one peer: peer.py NAME answers one JSON request a line."""

import contextlib
import functools
import importlib
import io
import json
import keyword
import os
import re
import statistics
import sys
import textwrap
import time
import warnings
from collections.abc import Callable
from typing import Any

import arrays
import numpy as np
from machine import wants_more

# Where a plain name is looked for, in order.
SEARCH = {
    "numpy": ["numpy", "numpy.linalg", "numpy.fft", "scipy.linalg", "scipy.special",
              "scipy.signal"],
    "jax": ["jax.numpy", "jax.numpy.linalg", "jax.numpy.fft", "jax.scipy.linalg",
            "jax.scipy.special", "jax.nn", "jax"],
    "torch": ["torch.linalg", "torch.fft", "torch", "torch.func", "torch.nn.functional"],
    "bare": ["bare"],
}  # fmt: skip
OTHER_MEANINGS = {"torch.linalg.polar", "scipy.linalg.polar"}
MODULES = {"np": "numpy", "jnp": "jax.numpy"} | {
    name: name for name in ("scipy", "torch", "jax", "math", "cmath")
}
SPELLINGS = {
    r"\bdim=": "axis=",
    r"\bkeepdim=": "keepdims=",
    r"\.m?H\b": ".conj().mT",
    r"\bcat\(": "concatenate(",
    r"\bmatrix_exp\(": "expm(",
}
SHARED = {"rng": np.random.default_rng(0), "workers": len(os.sched_getaffinity(0))}

load = functools.lru_cache(maxsize=16)(np.load)


def scope_for(peer: str, code: str, bound: set[str]) -> dict[str, Any]:
    """The names that `code` uses, importing only the modules that they need."""
    scope: dict[str, Any] = {}
    for name in (
        set(re.findall(r"(?<![\w.])[A-Za-z_]\w*\b(?!=[^=])", code)) - bound - set(keyword.kwlist)
    ):
        if name in MODULES:
            scope[name] = importlib.import_module(MODULES[name])
            continue
        for module in map(importlib.import_module, SEARCH.get(peer, [])):
            found = getattr(module, name, sys)
            if not (isinstance(found, type(sys)) or f"{module.__name__}.{name}" in OTHER_MEANINGS):
                scope[name] = found
                break
    return scope


def prepare(peer: str, code: str, inputs: dict[str, Any], dtype: str) -> Callable[[], Any]:
    """A function that evaluates `code` to the end."""
    library: Any = importlib.import_module(peer)
    if peer == "numexpr":
        return lambda: library.evaluate(code, local_dict=inputs)
    if peer != "torch":
        for pattern, spelling in SPELLINGS.items():
            code = re.sub(pattern, spelling, code)
    scope = scope_for(peer, code, {*inputs, "t", *SHARED}) | SHARED
    scope["t"] = getattr(library, dtype) if peer == "torch" else dtype
    function = eval(f"lambda {', '.join(inputs)}: ({code})", scope)
    if peer == "jax":
        compiled, placed = library.jit(function), list(map(library.numpy.array, inputs.values()))
        return lambda: library.block_until_ready(compiled(*placed))
    convert = library.from_numpy if peer == "torch" else np.asarray
    values = list(map(convert, inputs.values()))
    return lambda: function(*values)


def median_seconds(function: Callable[[], Any], budget: float) -> float:
    """Calls that are too short for the clock are timed in batches."""
    times: list[float] = []
    batch, began = 1, time.perf_counter()
    while wants_more(len(times), time.perf_counter() - began, budget):
        start = time.perf_counter()
        for _ in range(batch):
            function()
        elapsed = time.perf_counter() - start
        times.append(elapsed / batch)
        batch *= 2 if elapsed < 1e-3 else 1
    return statistics.median(times)


def time_expression(
    peer: str,
    code: str,
    paths: dict[str, str],
    dtype: str,
    check: str,
    reference: str,
    budget: float,
) -> float:
    function = prepare(peer, code, {name: load(path) for name, path in paths.items()}, dtype)
    result = function()
    if peer == "torch":
        result = result.float() if str(result.dtype) == "torch.bfloat16" else result
        result = result.numpy(force=True)
    np.savez(reference, **arrays.digest(np.asarray(result), check))
    del result
    return median_seconds(function, budget)


def time_bare(code: str, paths: dict[str, str], dtype: str, budget: float) -> float:
    code = re.sub(r"^(\w+) @ (\w+)$", r"matmul(\1, \2)", code)
    getattr(importlib.import_module("bare"), code.partition("(")[0])  # or there is no such call
    function = prepare("bare", code, {name: load(path) for name, path in paths.items()}, dtype)
    function()
    return median_seconds(function, budget)


def time_copy(size: int, budget: float) -> float:
    """A copy that reads and writes `size` bytes in all, on every thread and with no fresh page."""
    torch: Any = importlib.import_module("torch")
    source, target = (torch.from_numpy(np.ones(size // 16)) for _ in range(2))
    return median_seconds(lambda: target.copy_(source), budget)


def time_loop(code: str, budget: float) -> tuple[float, str]:
    """Inside a function, where CPython's variables are fastest."""
    scope = scope_for("", code, set())
    exec("def snippet():\n" + textwrap.indent(textwrap.dedent(code), " "), scope)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        scope["snippet"]()
    with contextlib.redirect_stdout(io.StringIO()):
        return median_seconds(scope["snippet"], budget), output.getvalue()


def configure(peer: str) -> None:
    if peer == "torch":
        torch: Any = importlib.import_module("torch")
        torch.set_default_dtype(torch.float64)
        torch.set_num_threads(int(os.environ["OMP_NUM_THREADS"]))
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")


def main() -> None:
    timers = (time_expression, time_bare, time_copy, time_loop)
    jobs = (*timers, arrays.make_input, arrays.make_file, arrays.compare)
    functions: dict[str, Any] = {job.__name__: job for job in jobs}
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # a library that prints must not garble a reply
    configure(sys.argv[1])
    for line in sys.stdin:
        name, arguments = json.loads(line)
        try:
            reply = {"value": functions[name](*arguments)}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
