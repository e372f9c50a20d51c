"""Whole processes: the first answer, and the example programs beside their twins."""

from pathlib import Path

from rows import Process, Row

TWINS = Path(__file__).resolve().parent.parent / "twins"


def beside_twins(name: str, tolerance: float = 1e-6) -> Row:
    twins: dict[str, str | list[str]] = {
        path.stem.removeprefix(f"{name}_"): ["$PYTHON", str(path)]
        for path in sorted(TWINS.glob(f"{name}_*.py"))
    }
    command = f'"$TCALC" "$ROOT/scripts/examples/{name}.tc"'
    return Process("whole programs", name, command, twins, 3, tolerance=tolerance)


ROWS: list[Row] = [
    Process("start to answer", "2", ["$TCALC", "2"], {"gawk": ["gawk", "BEGIN{print 2}"]}, 1 / 1.5),
    beside_twins("fm_demod", 1e-3),
    *map(beside_twins, ["fno", "k_means", "lattice_boltzmann", "lindblad"]),
    *map(beside_twins, ["newton_fractal", "sense_mri", "split_step"]),
]
