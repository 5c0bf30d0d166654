#!/bin/bash
# Usage: wine-root.sh FOLDER SUITE MIRROR PACKAGES
# Installs a Debian system in FOLDER/root. Needs root.
set -eu

folder=$1 suite=$2 mirror=$3 packages=$4

# Whether whole or not, the result must be something that the folder's owner can delete.
trap 'chown --recursive --no-dereference --reference "$folder" "$folder"' EXIT

# In a namespace of its own, an interrupted run cannot leave /dev or /sys mounted in the cache.
unshare --mount mmdebstrap --variant=apt --include "$packages" "$suite" "$folder/root" "$mirror"
