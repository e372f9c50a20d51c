#!/usr/bin/env python3
"""Drive tcalc over a pseudo-terminal, as a person would: terminal.py TCALC [TEST]..."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path

PATIENCE = 60  # seconds; reached only by a test that fails
PROMPT, MORE = "tcalc> ", "  ...> "
CONTROL_C, CONTROL_D, CONTROL_R, UP = "\x03", "\x04", "\x12", "\x1b[A"
tcalc = ""


def rendered(output: str) -> str:
    """What a terminal would be left showing, given returns and erasures within a line."""
    lines = []
    for raw in output.split("\n"):
        line, column = "", 0
        for piece in re.findall(r"\x1b\[[0-9;?]*[A-Za-z]|.", raw):
            if piece == "\r":
                column = 0
            elif piece == "\x1b[K":
                line = line[:column]
            elif len(piece) == 1:
                line = line[:column] + piece + line[column + 1 :]
                column += 1
        lines.append(line)
    return "\n".join(lines)


class Terminal:
    def __init__(self, command: list[str], folder: Path, columns: int, **variables: str) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        inherited = {name: text for name, text in os.environ.items() if name != "NO_COLOR"}
        settings = {"TERM": "xterm", "INPUTRC": os.devnull, "TCALC": tcalc, **variables}
        homes = {f"XDG_{kind.upper()}_HOME": str(folder / kind) for kind in ("config", "state")}
        self.process = subprocess.Popen(
            ["env", "--default-signal=INT", "setsid", "--ctty", *command],
            cwd=folder,
            env=inherited | settings | homes,
            stdin=slave,
            stdout=slave,
            stderr=slave,
        )
        os.close(slave)
        self.output = b""
        self.seen = 0

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def read(self, deadline: float) -> bool:
        if not select.select([self.master], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise AssertionError(f"gave up waiting, after {self.output[self.seen :][-2000:]!r}")
        try:
            block = os.read(self.master, 1 << 16)
        except OSError:  # the other side has closed
            block = b""
        self.output += block
        return bool(block)

    def expect(self, pattern: str) -> str:
        """Wait for a regular expression, and return what came before it."""
        deadline = time.monotonic() + PATIENCE
        while not (found := re.compile(pattern.encode()).search(self.output, self.seen)):
            if not self.read(deadline):
                raise AssertionError(f"no {pattern!r} in {self.output[self.seen :][-2000:]!r}")
        before, self.seen = self.output[self.seen : found.start()], found.end()
        return before.decode()

    def ask(self, keys: str) -> str:
        """Type a line, and return what is shown between it and the next prompt."""
        self.type(keys + "\r")
        self.expect(r"\x1b\[\?2004l")  # readline has let go of the terminal
        return rendered(self.expect(f"{PROMPT}|{re.escape(MORE)}")).strip("\n")

    def finish(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while self.read(deadline):
            pass
        return self.process.wait(PATIENCE)

    def screen(self) -> str:
        return rendered(self.output.decode())


class TerminalTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *command: str, columns: int = 80, **variables: str) -> Terminal:
        terminal = Terminal(list(command), self.folder, columns, **variables)
        self.addCleanup(terminal.close)
        return terminal

    def prompt(self, *options: str, columns: int = 80, **variables: str) -> Terminal:
        terminal = self.start(tcalc, *options, columns=columns, **variables)
        terminal.expect(PROMPT)
        return terminal


class Prompt(TerminalTest):
    def test_banner(self) -> None:
        self.assertIn("help", self.prompt().screen())
        self.assertEqual(self.prompt("-q").screen(), PROMPT)

    def test_ways_to_leave(self) -> None:
        for keys, status in ((CONTROL_D, 0), ("exit\r", 0), ("quit\r", 0), ("exit(3)\r", 3)):
            terminal = self.prompt()
            terminal.ask("nosuch")
            terminal.type(keys)
            self.assertEqual(terminal.finish(), status)

    def test_error_keeps_variables_and_ans(self) -> None:
        terminal = self.prompt()
        self.assertEqual(terminal.ask("x = 6; x * 7"), "42")
        self.assertIn("sqrt", terminal.ask("x = sqr(4)"))
        self.assertEqual(terminal.ask("ans + _ + x"), "90")

    def test_continuation(self) -> None:
        terminal = self.prompt()
        for line in ("def f(x) {", "\treturn (x +", "1)"):
            self.assertEqual(terminal.ask(line), "")
            self.assertTrue(terminal.screen().endswith(MORE))
        terminal.ask("}")
        self.assertEqual(terminal.ask("f(2)"), "3")

    def test_unfinished_entry_can_be_dropped(self) -> None:
        terminal = self.prompt()
        for key in (CONTROL_C, CONTROL_D):
            terminal.ask("x = (1 +")
            terminal.type(key)
            terminal.expect(PROMPT)
            self.assertEqual(terminal.ask("5"), "5")

    def test_paste(self) -> None:
        script = "s = 0\r\rfor i in range(4) {\r\tif i < 2 { s += 1 }\r\telse { s += 10 }\r}\rs"
        self.assertEqual(self.prompt().ask(f"\x1b[200~{script}\x1b[201~"), "22")

    def test_history_is_written_at_once_and_searched(self) -> None:
        first = self.prompt()
        for line in ("111 + 1", "222 + 2", "222 + 2"):
            first.ask(line)
        history = self.folder / "state/tcalc/history"
        self.assertEqual(history.read_text(), "111 + 1\n222 + 2\n")
        self.assertEqual(history.stat().st_mode & 0o777, 0o600)
        second = self.prompt()
        self.assertEqual(second.ask(UP), "224")
        self.assertEqual(second.ask(CONTROL_R + "111"), "112")

    def test_completion(self) -> None:
        (self.folder / "some numbers.csv").write_text("7\n")
        terminal = self.prompt()
        terminal.ask("velocity = [[1, 2]]")
        self.assertEqual(terminal.ask("factori\t4)"), "24")
        self.assertEqual(terminal.ask("veloc\t.sha\t"), "(1, 2)")
        self.assertEqual(terminal.ask("sum(velocity, 1, kee\tTru\t).ndim"), "2")
        self.assertEqual(terminal.ask('item(load("som\t))'), "7")
        self.assertIn("Promotion", terminal.ask("help promoti\t"))
        terminal.type("eigv\t")
        terminal.expect(r"eigvals +eigvalsh")

    def test_start_up_file(self) -> None:
        (self.folder / "config/tcalc").mkdir(parents=True)
        (self.folder / "config/tcalc/init.tc").write_text("g = 9.81; n = 1\nnosuch\n")
        terminal = self.prompt("-i", "n=2")
        self.assertIn("init.tc:2:1: error", terminal.screen())
        self.assertEqual(terminal.ask("g * n"), "19.62")
        self.assertIn("error", self.prompt("--no-init").ask("g"))
        self.assertEqual(self.start(tcalc, "g").finish(), 1)

    def test_prompt_after_piped_data(self) -> None:
        terminal = self.start("sh", "-c", "seq 4 | \"$TCALC\" -i -e 'x = stdin'")
        terminal.expect(PROMPT)
        self.assertEqual(terminal.ask("item(sum(x))"), "10")


class Interrupts(TerminalTest):
    def test_at_the_prompt(self) -> None:
        terminal = self.prompt()
        for keys in ("abc", "", "", CONTROL_R + "zzz"):
            terminal.type(keys)
            terminal.expect(keys[-1:])
            terminal.type(CONTROL_C)
            terminal.expect(r"\n(\x1b\[\?2004h)?" + PROMPT)
        self.assertEqual(terminal.ask("1 + 1"), "2")

    def test_keeps_variables(self) -> None:
        terminal = self.prompt()
        terminal.ask("x = 5; def spin() { print(6 * 7); while True { } }")
        for _ in range(2):
            terminal.type("x = spin()\r")
            terminal.expect("42")
            terminal.type(CONTROL_C)
            self.assertIn("interrupted", terminal.expect(PROMPT))
        self.assertEqual(terminal.ask("x"), "5")

    def test_second_one_ends_a_library_call(self) -> None:
        terminal = self.prompt("--threads", "1")
        terminal.ask("a = rand(3000, 3000)")
        terminal.type("eigvals(a)\r")
        terminal.expect("working")
        terminal.type(CONTROL_C)
        terminal.expect("Ctrl-C again")
        terminal.type(CONTROL_C)
        self.assertEqual(terminal.finish(), -signal.SIGINT)

    def test_ends_a_batch_run_silently(self) -> None:
        terminal = self.start(tcalc, "42; while True { }")
        terminal.expect("42")
        terminal.type(CONTROL_C)
        self.assertEqual(terminal.finish(), -signal.SIGINT)
        self.assertEqual(terminal.screen().replace("^C", "").strip(), "42")


class Screen(TerminalTest):
    def test_fits_the_window(self) -> None:
        for columns in (40, 80, 150):
            terminal = self.prompt(columns=columns)
            for shape in ("5000", "300, 300", "2, 50", "40, 3, 30", "3, 4, 50, 50"):
                lines = terminal.ask(f"randn({shape}, dtype=cfloat)").splitlines()
                self.assertLess(max(map(len, lines)), columns)
                self.assertLess(len(lines), 23)
                self.assertIn("...", "".join(lines))

    def test_colour(self) -> None:
        program = "eye(2); imshow(eye(2)); plot([1, 2]); help('abs'); nosuch"
        for variables, coloured in (
            ({}, True),
            ({"NO_COLOR": "1"}, False),
            ({"TERM": "dumb"}, False),
        ):
            terminal = self.start(tcalc, program, **variables)
            terminal.finish()
            self.assertEqual(bool(re.search(rb"\x1b\[[0-9;]*m", terminal.output)), coloured)

    def test_phase_is_hue(self) -> None:
        terminal = self.start(tcalc, "imshow([[2, 2 * cis(tau / 3), -1, 0]])")
        terminal.finish()
        colours = dict.fromkeys(re.findall(rb"38;2;(\d+;\d+;\d+)", terminal.output))
        self.assertEqual(list(colours), [b"255;0;0", b"0;255;0", b"0;180;180", b"0;0;0"])

    def test_progress_leaves_no_trace(self) -> None:
        os.mkfifo(self.folder / "slow.csv")
        terminal = self.start(
            tcalc, 'for i in range(2) { print(i if i else item(load("slow.csv"))) }'
        )
        terminal.expect(r"\] 0 of 2")
        (self.folder / "slow.csv").write_text("7\n")
        self.assertEqual(terminal.finish(), 0)
        self.assertEqual(terminal.screen(), "7\n1\n")


if __name__ == "__main__":
    tcalc = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
