#!/bin/sh
# compile.sh                 precompiles the prelude
# compile.sh SOURCE OUTPUT   compiles a kernel's text for the host
#
# It is run through a link in the double's build folder.
# The sanitizer's instrumentation calls the double before every load and store.
set -eu
folder=$(realpath "$(dirname "$0")")
here=$(dirname "$(realpath "$0")")
compile() {
    g++ -std=c++20 -O0 -pipe -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -nostdinc++ \
        -fno-asynchronous-unwind-tables -ffp-contract=off -fwrapv -Winvalid-pch \
        -fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0 \
        --param=asan-stack=0 --param=asan-globals=0 -I"$folder" -I"$here" -I"$here/../../../src" "$@"
}

if [ $# -eq 0 ]; then
    compile -x c++-header "$here/prelude.hpp" -o "$folder/prelude.hpp.gch"
    exit
fi
wraps=--wrap=__asan_handle_no_return
for size in 1 2 4 8 16 N; do
    wraps=$wraps,--wrap=__asan_load${size}_noabort,--wrap=__asan_store${size}_noabort
done
compile -include prelude.hpp -shared -nostdlib -Wl,"$wraps" -x c++ "$1" -o "$2"
