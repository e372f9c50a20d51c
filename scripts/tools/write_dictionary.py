"""Write libFuzzer's dictionary for the language: write_dictionary.py BUILTINS.json"""

import json
import re
import sys
from pathlib import Path

WORDS = """
    and assert break continue def default del elif else for if in lambda not or return while
    True False None pi inf nan 1j 0x7fffffffffffffff 2^31 2^63 1e308 -1 -0.0 ... [] () [[ ]] ::
    ** // << >> == != <= >= += -= *= /= //= %= **= @= f" :.3f} .shape .dtype .ndim .real .imag
    .T .mT .H bool uint8 int8 int16 int32 int64 uint64 float16 bfloat16 float32 chalf cfloat
"""


def main() -> None:
    words = set(WORDS.split())
    for row in json.loads(Path(sys.argv[1]).read_text()):
        words.add(row["name"] + "(")
        words.update(f", {name}" for name in re.findall(r"\w+=", row["signature"]))
        words.update(text for text in (row["example"], row["probe"]) if text and len(text) < 64)
    for word in sorted(words):
        if word.isascii() and word.isprintable():
            print(json.dumps(word))


if __name__ == "__main__":
    main()
