#!/bin/sh
# compile.sh FOLDER                 precompiles the prelude there
# compile.sh FOLDER SOURCE OUTPUT   compiles a kernel's text for the host
#
# The sanitizer's instrumentation calls the double before every load and store.
set -eu
here=$(dirname "$0")
folder=$1
compile() {
    g++ -std=c++17 -O0 -pipe -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -nostdinc++ \
        -fno-asynchronous-unwind-tables -ffp-contract=off -fwrapv -Winvalid-pch \
        -fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0 \
        --param=asan-stack=0 --param=asan-globals=0 -I"$folder" -I"$here" -I"$here/../../../src" "$@"
}

if [ $# -eq 1 ]; then
    compile -x c++-header "$here/prelude.hpp" -o "$folder/prelude.hpp.gch"
    exit
fi
wraps=--wrap=__asan_handle_no_return
for size in 1 2 4 8 16 N; do
    wraps=$wraps,--wrap=__asan_load${size}_noabort,--wrap=__asan_store${size}_noabort
done
compile -include prelude.hpp -shared -nostdlib -Wl,"$wraps" -x c++ "$2" -o "$3"
