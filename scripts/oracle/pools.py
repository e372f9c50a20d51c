"""The numbers that programs cut their operands from: one vector for each flavour and dtype."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

LENGTH = 4099  # a prime, so that a repeated pool never lines up with rows or blocks

WIDE_UNSIGNED = ("uint16", "uint32", "uint64")
INTEGRAL = ("uint8", "int8", "int16", "int32", "int64", *WIDE_UNSIGNED)
FLOATING = ("float16", "bfloat16", "float32", "float64")
COMPLEX = ("complex32", "complex64", "complex128")
REAL = ("bool", *INTEGRAL, *FLOATING)
DTYPES = (*REAL, *COMPLEX)

# plain: of order 1. whole: small integers, with many ties. positive: clear of zero.
# holed: plain, with some nan and inf. extreme: the edges of the dtype.
FLAVOURS = ("plain", "whole", "positive", "holed", "extreme")


def integers(random: np.random.Generator, flavour: str, dtype: str) -> NDArray[np.int64]:
    limits = np.iinfo(dtype)
    low, high = {"whole": (-3, 4), "positive": (1, 9)}.get(flavour, (-9, 10))
    values = random.integers(max(low, limits.min), high, LENGTH)
    if flavour != "extreme":
        return values
    top = min(limits.max, 2**63 - 1)
    edges = [limits.min, limits.min + 1, top, top - 1, top // 2 + 1, top // 3]
    return np.where(random.random(LENGTH) < 0.5, random.choice(edges, LENGTH), values)


def floats(random: np.random.Generator, flavour: str, dtype: str) -> NDArray[np.float64]:
    if flavour == "whole":
        return random.integers(-3, 4, LENGTH).astype(float)
    if flavour == "positive":
        return random.uniform(0.25, 4, LENGTH)
    values = 1.5 * random.standard_normal(LENGTH)
    if flavour == "plain":
        return values
    edges, share = [np.nan, np.inf, -np.inf], 0.06
    if flavour == "extreme":
        limits = torch.finfo(getattr(torch, dtype))
        sizes = [0.0, 0.5, 1, 1.5, 2, 2.5, 100, 1000, limits.max, limits.tiny, limits.tiny / 4]
        edges, share = [*edges, *sizes, *(-size for size in sizes)], 0.8
    return np.where(random.random(LENGTH) < share, random.choice(edges, LENGTH), values)


def pool(random: np.random.Generator, flavour: str, dtype: str) -> torch.Tensor:
    values: NDArray[np.generic]
    if dtype == "bool":
        values = random.random(LENGTH) < (1 if flavour == "positive" else 0.5)
    elif dtype in INTEGRAL:
        values = integers(random, flavour, dtype)
    elif dtype in FLOATING:
        values = floats(random, flavour, dtype)
    else:
        # PyTorch does not follow Annex G, so the edges of the plane are left to `make accuracy`.
        flavour = {"extreme": "whole", "holed": "plain"}.get(flavour, flavour)
        values = floats(random, flavour, dtype) + 1j * floats(random, flavour, dtype)
    x = torch.from_numpy(values).to(getattr(torch, dtype))
    return torch.where(x.isnan(), x.abs(), x) if dtype == "bfloat16" else x  # .to() gives -nan


def make_pools() -> dict[str, torch.Tensor]:
    random = np.random.default_rng(0)
    pools = {f"{f}_{dtype}": pool(random, f, dtype) for f in FLAVOURS for dtype in DTYPES}
    return {**pools, "indices": torch.from_numpy(random.integers(0, 2**40, LENGTH))}


def dtype_name(tensor: torch.Tensor) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def to_numpy(tensor: torch.Tensor) -> NDArray[np.generic]:
    """Dtypes that NumPy lacks are widened, as they are in the files that tcalc writes."""
    wider = {torch.bfloat16: torch.float32, torch.complex32: torch.complex64}
    tensor = tensor.detach().to(wider.get(tensor.dtype, tensor.dtype))
    array: NDArray[np.generic] = tensor.resolve_conj().resolve_neg().numpy()
    return array


def write_prelude(pools: dict[str, torch.Tensor], folder: Path) -> Path:
    """A script that binds the pools in tcalc."""
    folder.mkdir(parents=True, exist_ok=True)
    archive, script = folder.resolve() / "pools.npz", folder / "pools.tc"
    np.savez(archive, allow_pickle=False, **{name: to_numpy(x) for name, x in pools.items()})
    lines = [f'{name} = pools["{name}"].to({dtype_name(x)})' for name, x in pools.items()]
    script.write_text("\n".join([f"pools = load({str(archive)!r})", *lines, ""]))
    return script
