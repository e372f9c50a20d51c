"""Rows that read and write each file format, from a one-liner, a script and a pipe."""

from collections.abc import Iterator
from dataclasses import dataclass

from rows import Process

from survey.functions import TARGET
from survey.sampling import combinations

TABLE = "rng.standard_normal((70_001, 7))"
MATRIX = "rng.standard_normal((2205, 1875))"
REALS = "rng.uniform(-0.9, 0.9, 8_000_001).astype('float32')"
SAMPLES = "rng.uniform(-0.9, 0.9, 8_000_002).astype('float32').view('complex64')"


@dataclass(frozen=True)
class Format:
    """`write` is Python that puts x in `path`, and `read` an expression that gets it back."""

    name: str
    values: str
    write: str
    read: str
    imports: str = ""
    one_stream: bool = True

    @property
    def suffix(self) -> str:
        return "txt" if self.name == "plain" else self.name


def delimited(name: str, separator: str) -> Format:
    write = f"pl.DataFrame(x).write_csv(path, include_header=False, separator={separator!r})"
    read = f"pl.read_csv(path, has_header=False, separator={separator!r}).to_numpy()"
    return Format(name, TABLE, write, read, "polars as pl")


def raw(name: str, stored: str, scale: float = 1, zero: float = 0) -> Format:
    parts, read = "x.view('f4')", f"np.fromfile(path, '{stored}')"
    if scale != 1:
        parts = f"np.rint({parts} * {scale} + {zero})"
        read = f"(({read} - np.float32({zero})) / {scale})"
    write = f"{parts}.astype('{stored}', copy=False).tofile(path)"
    if name.startswith("c"):
        return Format(name, SAMPLES, write, f"{read}.view('{'c16' if stored == 'f8' else 'c8'}')")
    return Format(name, REALS, write, read)


def with_header(name: str, suffix: str, header: str) -> Format:
    """The header's name is spelt out, as an input is written under a draft's name."""
    write = f"x.tofile(path); open('data.{suffix}', 'w').write({header})"
    return Format(name, SAMPLES, write, "np.fromfile(path, 'c8')", "json", one_stream=False)


FORMATS = [
    delimited("plain", " "),
    delimited("csv", ","),
    delimited("tsv", "\t"),
    Format(
        "json",
        TABLE,
        "open(path, 'w').write(json.dumps(x.tolist()))",
        "np.array(json.load(open(path)))",
        "json",
    ),
    Format("mtx", TABLE, "scipy.io.mmwrite(path, x)", "scipy.io.mmread(path)", "scipy.io"),
    Format("npy", MATRIX, "np.save(path, x)", "np.load(path, mmap_mode='r')"),
    Format("npz", MATRIX, "np.savez(path, x=x)", "np.load(path)['x']"),
    Format(
        "safetensors",
        MATRIX,
        "st.save_file({'x': x}, path)",
        "st.load_file(path)['x']",
        "safetensors.numpy as st",
    ),
    raw("cu8", "u1", 127.5, 127.5),
    raw("cs8", "i1", 128),
    *(raw(name, "i2", 32768) for name in ("cs16", "s16")),
    *(raw(name, "f4") for name in ("cf32", "f32")),
    *(raw(name, "f8") for name in ("cf64", "f64")),
    with_header("cfl", "hdr", r"f'# Dimensions\n{x.size}\n'"),
    with_header("sigmf-data", "sigmf-meta", "json.dumps({'global': {'core:datatype': 'cf32_le'}})"),
]
MEAN = "print(abs({}).mean())"


def python(form: Format, code: str) -> str:
    return f"import {', '.join(filter(None, ['numpy as np', form.imports]))}; {code}"


def process(
    label: str, command: str, script: str, peer: str, files: dict[str, str], verify: str = ""
) -> Process:
    files = files | {"job.tc": f"open(path, 'w').write({script!r})"}
    peers: dict[str, str | list[str]] = {"python": ["$PYTHON", "-c", peer]}
    return Process("Files", label, command, peers, TARGET, files, verify, 1e-4)


def mean_of(form: Format, name: str) -> str:
    return MEAN.format(f"{name}[keys({name})[0]]" if form.name in ("npz", "safetensors") else name)


def summary(form: Format, path: str) -> str:
    return f"\"$TCALC\" '{mean_of(form, 'x')}' x={path}"


def reading(form: Format, way: str) -> Process:
    path = f"data.{form.suffix}"
    command = {
        "one-liner": summary(form, path),
        "script": '"$TCALC" job.tc',
        "pipe": f"cat {path} | \"$TCALC\" --from {form.name} '{mean_of(form, 'stdin')}'",
    }[way]
    script = f"x = load('{path}')\n{mean_of(form, 'x')}"
    peer = python(form, f"path = '{path}'; {MEAN.format(form.read)}")
    files = {path: python(form, f"x = {form.values}; {form.write}")}
    return process(f"read {form.name}, {way}", command, script, peer, files)


def writing(form: Format, way: str) -> Process:
    path = f"out.{form.suffix}"
    command = {
        "one-liner": f'"$TCALC" x x=x.npy -o {path}',
        "script": '"$TCALC" job.tc',
        "pipe": f'"$TCALC" --to {form.name} x x=x.npy | cat > {path}',
    }[way]
    write = form.write.replace("'data.", "'out.")
    peer = python(form, f"path = '{path}'; x = np.load('x.npy', mmap_mode='r'); {write}")
    verify = f"{summary(form, path)} && rm {path}"
    files = {"x.npy": f"np.save(path, {form.values})"}
    return process(
        f"write {form.name}, {way}", command, f"save(load('x.npy'), '{path}')", peer, files, verify
    )


def rows(seed: int | None) -> Iterator[Process]:
    for form in FORMATS:
        ways = ["one-liner", "script"] + ["pipe"] * form.one_stream
        key = None if seed is None else f"{seed} {form.name}"
        for direction, way in combinations(key, ["read", "write"], ways):
            yield (reading if direction == "read" else writing)(form, way)
