# The command lists what may follow. Where it lists nothing, file names are offered.
function __facespace_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct | string trim -l -c "'\"")
    $words[1] --complete $words[2..] "$current" 2>/dev/null | string match '*'
end
complete -c facespace -f -n '__facespace_candidates >/dev/null' -a '(__facespace_candidates)'
