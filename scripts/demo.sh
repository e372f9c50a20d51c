#!/bin/sh
# demo.sh TCALC: a short tour, each command shown and then run in a folder of its own.
set -eu
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

show() {
    printf '\n# %s\n$ %s\n' "$1" "$2"
    sh -ec "$2"
}

show "Bare numbers behave as on a calculator." \
    "tcalc 'sqrt(-4)'"
show "Tensors promote as in PyTorch." \
    "tcalc --to pretty 'float32([[1, 2], [3, 4]]) @ cfloat(diag([1, 1j])) / 2'"
show "It sits between pipes." \
    "seq 100 | tcalc 'mean(stdin)'"
show "Four million complex numbers into a file, and a chain of operations on them in one pass." \
    "tcalc --seed 1 'randn(2^22, dtype=cfloat)' -o z.npy
tcalc --to pretty 'sum(abs(sqrt(z * conj(z) + 1j) / (z + 2)))' z=z.npy"
show "That chain again, timed: in seconds, fused and then one operation at a time." \
    "tcalc -p 2 'timeit(sum(abs(sqrt(z * conj(z) + 1j) / (z + 2))))' z=z.npy
tcalc -p 2 'timeit(sum(abs(sqrt(z * conj(z) + 1j) / (z + 2))))' z=z.npy --no-fuse"
show "Linear algebra, Fourier transforms and complex gradients." \
    "tcalc --to pretty 'eigvalsh([[2, 1j], [-1j, 2]]); fft([1, 1, 0, 0]); grad(lambda z: abs(z)^2)(3+4j)'"
printf '\nRun %s for the prompt, and type help there.\n' "$1"
