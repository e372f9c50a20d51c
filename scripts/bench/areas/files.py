"""Files and pipelines, as whole processes."""

from rows import Process, Row


def csv_of(values: str) -> str:
    return f"__import__('polars').DataFrame({values}).write_csv(path)"


def polars(code: str) -> dict[str, str | list[str]]:
    return {"polars": ["$PYTHON", "-c", f"import numpy as np, polars as pl; {code}"]}


# Each is about 150 MB as text.
TABLES = {
    "17 digits": "rng.standard_normal((950_000, 8))",
    "short decimals": "np.round(100 * rng.standard_normal((2_150_000, 8)), 4)",
    "integers": "rng.integers(-10**6, 10**6, (2_500_000, 8))",
}
ROWS_FILE = {"rows.txt": "np.savetxt(path, 100 * rng.random((1_000_000, 3)), fmt='%.3f')"}
SUM_OF_OUTPUT = "\"$TCALC\" 'sum(abs(x))' x={}"


def reading(label: str, values: str) -> Row:
    name = f"{label.split()[0]}.csv"
    peer = polars(f"print(*pl.read_csv('{name}').mean().row(0))")
    command = ["$TCALC", "mean(x, dim=0)", f"x={name}"]
    return Process("read CSV", label, command, peer, 2, {name: csv_of(values)})


def writing(label: str, values: str) -> Row:
    name = f"{label.split()[0]}.npy"
    peer = polars(f"pl.DataFrame(np.load('{name}')).write_csv('out.csv')")
    command = ["$TCALC", "x", f"x={name}", "-o", "out.csv"]
    files = {name: f"np.save(path, {values})"}
    return Process("write CSV", label, command, peer, 1, files, SUM_OF_OUTPUT.format("out.csv"))


def each(label: str, arguments: str, awk: str) -> Row:
    command = f'"$TCALC" --each {arguments} < rows.txt > out.txt'
    peer: dict[str, str | list[str]] = {"mawk": f"mawk '{awk}' rows.txt > out.txt"}
    verify = SUM_OF_OUTPUT.format("out.txt")
    return Process("--each", label, command, peer, 1, ROWS_FILE, verify, 1e-5)


ROWS: list[Row] = [
    *(reading(label, values) for label, values in TABLES.items()),
    *(writing(label, values) for label, values in TABLES.items()),
    each("scale a row", "'stdin * 2'", "{print $1 * 2, $2 * 2, $3 * 2}"),
    each("combine cells", "'stdin[0] * stdin[1] + 1'", "{print $1 * $2 + 1}"),
    each("sum a column", "--begin 's = 0' --end s 's += stdin[1]'", "{s += $2} END {print s}"),
    each("root of a cell", "'sqrt(stdin[0])'", "{print sqrt($1)}"),
    each("filter", "'if stdin[0] > 50 { print(stdin[1]) }'", "$1 > 50 {print $2}"),
    each(
        "f-string",
        """'f"{stdin[0]:.2f} {stdin[1] * stdin[2]:10.1f}"'""",
        r"""{printf "%.2f %10.1f\n", $1, $2 * $3}""",
    ),
    Process(
        "binary pipe",
        "cf32, in blocks",
        'cat in.cf32 | "$TCALC" --from cf32 --to cf32 --each=65536 stdin | wc -c',
        {"cat": "cat in.cf32 | cat | wc -c"},
        0.8,
        {"in.cf32": "rng.random(1 << 26, dtype=np.float32).tofile(path)"},
    ),
]
