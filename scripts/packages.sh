#!/bin/sh
# packages.sh check|install GROUP...
# Names, or installs, the Debian and Ubuntu packages that those groups need and that are missing.
set -eu

# Each is known by a command, or by a header in angle brackets.
table='
build  gcc                     cc
build  g++                     g++
build  libc6-dev               <stdio.h>
build  libsleef-dev            <sleef.h>
build  libopenblas-openmp-dev  <cblas.h>
build  liblapacke-dev          <lapacke.h>
build  libfftw3-dev            <fftw3.h>
build  libzip-dev              <zip.h>
build  libjansson-dev          <jansson.h>
build  libreadline-dev         <readline/readline.h>
build  libfast-float-dev       <fast_float/fast_float.h>
manual python3                 python3
plots  gnuplot-nox             gnuplot
test   libcmocka-dev           <cmocka.h>
test   mandoc                  mandoc
test   parallel                parallel
dist   git                     git
lint   clang-format-22         clang-format-22
lint   clang-tidy-22           clang-tidy-22
lint   libomp-22-dev           -
lint   python3-venv            -
lint   shellcheck              shellcheck
fuzz   clang-22                clang-22
fuzz   libclang-rt-22-dev      -
'

action=$1
shift
if [ "$action" = install ] && ! command -v apt-get >/dev/null; then
    action=check
fi

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# To build, any copy of a header will do. To install, it must be the package that was chosen: several
# provide cblas.h, and only the OpenMP build of OpenBLAS shares its threads with tcalc.
is_present() {
    case $action:$2 in
    check:-) ;;
    check:\<*)
        # shellcheck disable=SC2086
        printf '#if !__has_include(%s)\n#error\n#endif\n' "$2" |
            ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null 2>&1
        ;;
    install:- | install:\<*) is_installed "$1" ;;
    *) command -v "$2" >/dev/null ;;
    esac
}

missing=$(echo "$table" | while read -r group package sign; do
    case " $* " in
    *" $group "*) is_present "$package" "$sign" || printf ' %s' "$package" ;;
    esac
done)

# Clang serves the fuzzer and the linter, and says that it is GCC 4.
is_recent() {
    printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' |
        ${CC:-cc} -E - >/dev/null 2>&1
}

if [ -z "$missing" ]; then
    if [ "$action" = check ] && ! is_recent; then
        echo "tcalc needs GCC 16 or later, and ${CC:-cc} is version $(${CC:-cc} -dumpversion)." >&2
        echo "Name another compiler as in: make CC=gcc-16 CXX=g++-16" >&2
        exit 1
    fi
    [ "$action" = check ] || echo "Every package that is needed is installed."
    exit 0
fi
if [ "$action" = check ]; then
    echo "Missing, by their Debian and Ubuntu names:$missing" >&2
    echo "On those systems, 'make deps' installs them." >&2
    exit 1
fi

as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    command -v sudo >/dev/null || { echo "As root, run: apt-get install$missing" >&2 && exit 1; }
fi
echo "Installing with ${as_root:+sudo }apt-get:$missing"

# One unreachable source need not stop the others from serving.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
