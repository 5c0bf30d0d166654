#!/bin/bash
# Usage: sandbox.sh ROOT COMMAND...
# Runs COMMAND with the programs and settings of the Debian system in ROOT, and every other folder
# of this machine at its usual place.
set -eu

root=$1
shift

mounts=(--ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc --ro-bind /etc/passwd /etc/passwd)
for name in bin sbin lib lib64; do
    mounts+=(--symlink "usr/$name" "/$name")
done
for folder in /*/; do
    case $folder in
    /usr/ | /etc/ | /bin/ | /sbin/ | /lib/ | /lib32/ | /lib64/ | /libx32/) ;;
    *) mounts+=(--dev-bind "$folder" "$folder") ;;
    esac
done
# Checkouts in containers are often here.
if [[ -d /usr/src ]]; then
    mounts+=(--bind /usr/src /usr/src)
fi

exec bwrap "${mounts[@]}" --chdir / "$@"
