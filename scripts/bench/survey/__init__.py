"""The rows of `make bench-all`. They read the built-in table as the tests do."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "tests"))
