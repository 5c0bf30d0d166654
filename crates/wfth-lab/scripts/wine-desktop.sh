#!/bin/bash
# Usage: wine-desktop.sh LOADER SERVER TEMPLATE DPI
# Boots a copy of the prefix TEMPLATE on DISPLAY, prints this script's process id and the copy's
# folder, and keeps the desktop until stdin closes.
set -eu

loader=$1 server=$2 template=$3 dpi=$4

work=$(mktemp -d -t wfth-wine.XXXXXX)
export WINEPREFIX="$work/prefix"

finish() {
    exec 3>&-
    # This ends the server of this prefix only, and with it all the programs that it serves.
    "$server" --kill || true
    wait
    # Debian's Wine leaves the folder of the server's socket behind, and names it in this file.
    local name
    name=$(cat "$WINEPREFIX/wineserver" 2>/dev/null) || true
    if [[ $name =~ ^wine-[[:alnum:]]+$ ]]; then
        rm -rf "/tmp/$name"
    fi
    rm -rf "$work"
}
trap finish EXIT

# Windows' own files are hundreds of megabytes that programs only read, so they are shared.
mkdir -p "$WINEPREFIX/drive_c"
for entry in "$template"/{*.reg,.update-timestamp,dosdevices}; do
    cp -a "$entry" "$WINEPREFIX"
done
ln -s "$template/locales" "$WINEPREFIX"
for entry in "$template"/drive_c/*; do
    case $entry in
    */windows) ln -s "$entry" "$WINEPREFIX/drive_c" ;;
    *) cp -a "$entry" "$WINEPREFIX/drive_c" ;;
    esac
done
printf '\n[Control Panel\\\\Desktop]\n"LogPixels"=dword:%08x\n' "$dpi" >>"$WINEPREFIX/user.reg"

# Wine's services and its desktop start with the first program, inherit its output and end after
# the last one. An idle shell is both, so that no caller waits for them.
mkfifo "$work/in" "$work/out"
env LOCPATH="$template/locales" LC_ALL=ja_JP.UTF-8 \
    "$loader" cmd /q /k "rundll32 user32.dll,GetDesktopWindow & echo booted" \
    <"$work/in" >"$work/out" 2>"$work/log" &
exec 3>"$work/in" 4<"$work/out"
if ! read -r -t 300 -u 4; then
    echo "Wine did not start:" | cat - "$work/log" >&2
    exit 1
fi

echo "$$ $WINEPREFIX"
read -r || true
