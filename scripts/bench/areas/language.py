"""The interpreter: loops and calls over bare numbers, and over small tensors."""

import re

from rows import Loop, Row


def braced(python: str) -> str:
    """The same statements in tcalc's syntax; blocks are indented by four spaces."""
    lines: list[str] = []
    depth = 0
    for line in python.splitlines():
        level = (len(line) - len(line.lstrip())) // 4
        lines.append("}" * (depth - level) + re.sub(":$", " {", line))
        depth = level + line.endswith(":")
    return "\n".join(lines)


def bare(label: str, python: str) -> Row:
    """CPython runs it in a function, where its variables are quickest."""
    body = "".join(f"    {line}\n" for line in python.splitlines())
    snippet = f"from math import sin, sqrt\ndef main():\n{body}main()"
    return Loop("loops over bare numbers", label, braced(python), {"python": snippet}, 1)


def small(label: str, python: str) -> Row:
    snippet = f"from numpy import arange, eye, linspace, sin, sum, zeros\n{python}"
    return Loop("loops over small tensors", label, braced(python), {"numpy": snippet}, 3)


SERIES = """total = 0.0
for k in range(1, 10_000_000):
    total += 1 / (k * k)
print(total)"""

COLLATZ = """longest = 0
for start in range(1, 60_000):
    n = start
    steps = 0
    while n != 1:
        if n % 2 == 0:
            n = n // 2
        else:
            n = 3 * n + 1
        steps += 1
    if steps > longest:
        longest = steps
print(longest)"""

FIBONACCI = """def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)
print(fib(33))"""

PENDULUM = """x, v = 1.0, 0.0
for step in range(4_000_000):
    x, v = x + 1e-6 * v, v - 1e-6 * sin(x) * sqrt(1 + x**2)
print(x, v)"""

MANDELBROT = """inside = 0
for row in range(300):
    for column in range(300):
        c = column / 120 - 2 + (row / 150 - 1) * 1j
        z = 0j
        for turn in range(100):
            z = z * z + c
            if abs(z) > 2:
                break
        inside += abs(z) <= 2
print(inside)"""

CLOSURES = """def scaler(k):
    return lambda x: k * x
total = 0
for i in range(2_000_000):
    total = (total + scaler(i)(3)) % 1_000_003
print(total)"""

HASH = """h = 1
for i in range(4_000_000):
    h = ((h << 5) + (h >> 3) + max(i & 255, 7)) & 0xFFFFFFF
print(h)"""

RUNGE_KUTTA = """a = (eye(4)[::-1] - 0.5 * eye(4)) * -1j
y = eye(4) + 0j
def slope(y):
    return a @ y - y @ a + 0.1 * y
for step in range(50_000):
    k1 = slope(y)
    k2 = slope(y + 5e-5 * k1)
    k3 = slope(y + 5e-5 * k2)
    k4 = slope(y + 1e-4 * k3)
    y = y + 1e-4 / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
print(abs(y[0, 0]))"""

OSCILLATORS = """x = linspace(0, 1, 8)
v = zeros(8)
for step in range(400_000):
    v -= 1e-4 * sin(x)
    x += 1e-4 * v
print(sum(x))"""

ROWS: list[Row] = [
    bare("series", SERIES),
    bare("Collatz", COLLATZ),
    bare("pendulum", PENDULUM),
    bare("Mandelbrot", MANDELBROT),
    bare("bit mixing", HASH),
    bare("recursive calls", FIBONACCI),
    bare("closures", CLOSURES),
    small("Runge-Kutta, 4x4", RUNGE_KUTTA),
    small("oscillators, 8", OSCILLATORS),
]
