#compdef facespace
# The command lists what may follow. Where it lists nothing, file names are offered.
local -a found
found=(${(f)"$($words[1] --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if (($#found)); then
    found=("${(@)found/$'\t'/:}")
    _describe facespace found
else
    _files
fi
