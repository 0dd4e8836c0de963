# shellcheck shell=bash
# The command lists what may follow. Where it lists nothing, file names are offered.
_facespace() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null | cut -f1)
}
complete -o default -F _facespace facespace
