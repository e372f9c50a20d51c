#!/bin/sh
# bundle.sh BUILD FOLDER
# Gathers all that check.py needs on a machine that has a GPU, CUDA 13 and PyTorch and nothing else.
set -eu
build=$1 folder=$2
root=$(dirname "$0")/../..
most_megabytes=60

rm -rf "$folder"
mkdir -p "$folder/lib" "$folder/tests/gpu"
strip -o "$folder/tcalc" "$build/tcalc"
cp "$build/builtins.json" "$root"/scripts/gpu/*.py "$folder"
cp "$root/tests/probes.py" "$root/tests/sweep.py" "$folder/tests"
cp -r "$root/tests/gpu/run.py" "$root/tests/gpu/cases" "$folder/tests/gpu"

# The libraries that tcalc opens by name, then what they and it link to. The C library and what is
# tied to it stay the other machine's own.
opened=$(grep -aoE 'lib(openblas|lapacke|fftw3f?|zip|jansson)\.so\.[0-9]+' "$folder/tcalc" | sort -u)
for name in $opened; do
    cp -L "$(${CC:-cc} -print-file-name="$name")" "$folder/lib/$name"
done
env -u LD_LIBRARY_PATH ldd "$folder/tcalc" "$folder"/lib/* | awk '$2 == "=>" { print $1, $3 }' | sort -u |
    grep -vE '^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|blas|lapack)\.so' |
    while read -r name path; do cp -L "$path" "$folder/lib/$name"; done
# OpenBLAS holds these two as well.
for name in libblas.so.3 liblapack.so.3; do
    ${CC:-cc} -shared -Wl,-soname,$name,--no-as-needed -o "$folder/lib/$name" "$folder/lib/libopenblas.so.0"
done

size=$(du -sm --apparent-size "$folder" | cut -f1)
echo "$folder: $size MB. Copy it to the machine with the GPU, and there run: python3 check.py"
[ "$size" -lt "$most_megabytes" ]
