#!/usr/bin/env python3
"""Try tcalc on this machine's GPU: check.py [compare] [sanitize] [time]

compare   every built-in on every dtype, and the scripts in tests/gpu/cases, against the CPU
sanitize  those scripts under compute-sanitizer
time      tcalc beside PyTorch and beside a copy on the device; $ROWS, a regular expression, picks

With no argument, all three. Run it with the Python that has PyTorch.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
TCALC = str(HERE / "tcalc")
CUDA_HOME = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
SANITIZED = [
    *(("memcheck", case) for case in ("layouts", "reductions", "indexing", "libraries")),
    ("racecheck", "reductions"),
    ("synccheck", "reductions"),
    ("initcheck", "indexing"),
]
SANITIZER_SECONDS = 90


def tcalc_environment() -> dict[str, str]:
    """CUDA's libraries may be the toolkit's, or those that came with PyTorch."""
    wheels = sorted(Path(sysconfig.get_path("purelib")).glob("nvidia/*/lib"))
    folders = [HERE / "lib", os.environ.get("LD_LIBRARY_PATH"), CUDA_HOME / "lib64", *wheels]
    return {
        **os.environ,
        "LD_LIBRARY_PATH": os.pathsep.join(str(folder) for folder in folders if folder),
        "OMP_WAIT_POLICY": "passive",
        "XDG_CACHE_HOME": str(HERE / "cache"),
    }


def compare(environment: dict[str, str]) -> bool:
    command = [sys.executable, HERE / "tests/gpu/run.py", TCALC, HERE / "builtins.json", "--all"]
    return subprocess.run(list(map(str, command)), env=environment, check=False).returncode == 0


def sanitize(environment: dict[str, str]) -> bool:
    path = os.pathsep.join([os.environ["PATH"], str(CUDA_HOME / "bin")])
    sanitizer = shutil.which("compute-sanitizer", path=path)
    if not sanitizer:
        print("compute-sanitizer is not installed")
        return False

    def passes(tool: str, case: str) -> bool:
        limit = ["timeout", str(SANITIZER_SECONDS)]
        options = ["--tool", tool, "--error-exitcode", "1", "--print-limit", "5"]
        command = [*limit, sanitizer, *options, TCALC, str(HERE / f"tests/gpu/cases/{case}.tc")]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        complaint = f"status {done.returncode}\n{(done.stdout + done.stderr)[-3000:]}"
        print(f"{tool} on {case}: {complaint if done.returncode else 'clean'}")
        return done.returncode == 0

    with ThreadPoolExecutor(len(SANITIZED)) as pool:
        return all(list(pool.map(lambda sample: passes(*sample), SANITIZED)))


def time_all(environment: dict[str, str]) -> bool:
    import timings  # PyTorch is slow to load, and only this step needs it

    return timings.report(TCALC, environment, os.environ.get("ROWS", ""))


def main(chosen: list[str]) -> int:
    steps = {"compare": compare, "sanitize": sanitize, "time": time_all}
    if not set(chosen) <= set(steps):
        sys.exit(__doc__)
    failed = []
    environment = tcalc_environment()
    if subprocess.call([TCALC, "--device", "cuda", "assert sum(ones(9)) == 9"], env=environment):
        return 1
    for name in chosen or steps:
        print(f"== {name}", flush=True)
        start = time.monotonic()
        if not steps[name](environment):
            failed.append(name)
        print(f"({time.monotonic() - start:.0f} s)", flush=True)
    print(f"FAILED: {', '.join(failed)}" if failed else "All passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
