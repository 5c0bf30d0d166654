#!/bin/bash
# Usage: display.sh WIDTHxHEIGHT
# Prints the name of a new display, and keeps the display until stdin closes.
set -eu

work=$(mktemp -d)
servers=()

finish() {
    if ((${#servers[@]})); then
        kill "${servers[@]}" 2>/dev/null || true
    fi
    wait
    rm -rf "$work"
}
trap finish EXIT

fail() {
    echo "$1 did not start:" | cat - "$work/log" >&2
    exit 1
}

mkfifo "$work/number" "$work/managed"

Xvfb -displayfd 3 -screen 0 "$1x24" -dpi 96 -nolisten tcp -noreset \
    3>"$work/number" &>"$work/log" &
servers+=($!)
read -r -t 120 number <"$work/number" || fail Xvfb
export DISPLAY=":$number"

# The empty folders keep the person's own openbox settings out.
XDG_CONFIG_HOME="$work" XDG_CACHE_HOME="$work" \
    openbox --sm-disable --startup "echo managed" >"$work/managed" 2>"$work/log" &
servers+=($!)
exec 3<"$work/managed"
read -r -t 120 -u 3 || fail openbox

echo "$DISPLAY"
read -r || true
