# Completion of tcalc's command line for bash. Options and formats are read from `tcalc --help`.
# shellcheck shell=bash

_tcalc() {
    local word=$2 previous=$3 choices
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    COMPREPLY=()
    case $previous in
    --from | --to)
        choices=$("$1" --help | sed -n '/^Formats:/,/^$/{s/^Formats://;p}')
        [[ $previous == --from ]] && choices=${choices/pretty/}
        ;;
    --device) choices='cpu cuda' ;;
    --default-dtype) choices='float64 float32 float16 bfloat16' ;;
    -e | -p | --precision | --begin | --end | --each | --threads | --seed | --max-memory | --arg)
        compopt +o default 2>/dev/null
        return
        ;;
    *)
        [[ $word == -* ]] || return 0 # the shell completes a file
        choices=$("$1" --help | grep -oE '(^  |, )--?[a-z][a-z-]*' | tr -d ,)
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _tcalc tcalc
