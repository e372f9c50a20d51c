#!/bin/bash
# install.sh RELEASE: a copy installed from a fresh clone, and one from the tarball, must each work
# with its source folder gone, and uninstalling must leave no file behind.
set -euo pipefail
release=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

expect() {
    [[ $1 == "$2" ]] || { echo "install test: expected '$2', got '$1'" >&2 && exit 1; }
}

try_installed() (
    cd "$work"
    PATH=$1/bin:$PATH
    expect "$(command -v tcalc)" "$1/bin/tcalc"
    tcalc '[[1, 2j], [3, 4]]' -o a.npy
    expect "$(printf '1\n1j\n' | tcalc 'a @ stdin' a=a.npy | xargs)" '-1+0j 3+4j'
    expect "$(tcalc -p 6 'eigvalsh([[2, 1j], [-1j, 2]]); abs(fft([1, 1]))' | xargs)" '1 3 2 0'
    expect "$(tcalc 'help promotion' | sed -n 1p)" Promotion
    tcalc -f "$1/share/doc/tcalc/examples/lindblad.tc" >/dev/null
    mandoc -Tlint -Wwarning "$1/share/man/man1/tcalc.1" "$1/share/man/man7/tcalc-language.7"
    test -s "$1/share/bash-completion/completions/tcalc"
)

git clone --quiet . "$work/clone"
make -s -C "$work/clone" dist install PREFIX="$work/from clone"
tar -xzf "$work/clone/build/$release.tar.gz" -C "$work"
rm -rf "$work/clone"
try_installed "$work/from clone"

make -s -C "$work/$release" install DESTDIR="$work/staged" PREFIX=/usr
rm -rf "${work:?}/$release"
try_installed "$work/staged/usr"

make -s uninstall PREFIX="$work/from clone"
make -s uninstall DESTDIR="$work/staged" PREFIX=/usr
expect "$(find "$work/from clone" "$work/staged" -type f)" ''
echo "install test: passed"
