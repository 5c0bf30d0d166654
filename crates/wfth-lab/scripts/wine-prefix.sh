#!/bin/bash
# Usage: wine-prefix.sh LOADER SERVER SETTINGS.reg
# Makes WINEPREFIX a Japanese Windows, which desktops are then copied from.
set -eu

loader=$1 server=$2 settings=$3

mkdir -p "$WINEPREFIX/locales"
localedef --inputfile ja_JP --charmap UTF-8 "$WINEPREFIX/locales/ja_JP.UTF-8"
export LOCPATH="$WINEPREFIX/locales" LC_ALL=ja_JP.UTF-8

# Without these libraries Wine does not offer to download Mono and Gecko.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe="
"$loader" wineboot --init
"$loader" regedit /S "$settings"
"$server" --wait

echo disable >"$WINEPREFIX/.update-timestamp"
