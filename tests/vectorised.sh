#!/bin/sh
# vectorised.sh OBJECT...
# Names the kernels whose polynomials the compiler left scalar. It does so without a word, and their
# results stay right, so no other test would notice.
set -eu
objdump --disassemble --no-show-raw-insn "$@" | awk '
    />:$/ { name = $2 }
    name !~ /_kernel_[fc][0-9]+>/ { next }
    $2 ~ /^vfn?m(add|sub)[0-9]+s[sd]$/ { scalar[name] = 1 }
    $2 ~ /^vfn?m(add|sub)[0-9]+p[sd]$/ && !(name in packed) { packed[name] = 1; count++ }
    END {
        for (name in scalar)
            if (!(name in packed)) { print name " not vectorised"; failed++ }
        print "vectorised: " count + 0 " kernels, " failed + 0 " failed"
        exit failed || !count
    }'
