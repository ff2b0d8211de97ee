#!/usr/bin/env bash
# Runs Godot 4 in a project's folder, on a virtual display: godot.sh FOLDER [ARGUMENT...]
#
# It uses $GODOT if that is set. Debian's stable release has only Godot 3, so otherwise it needs root, to keep a small
# copy of Debian's testing release in $GODOT_ROOT.
set -euo pipefail
project=$1
shift
command=(xvfb-run --auto-servernum "${GODOT:-godot}" --audio-driver Dummy "$@")
if [ -n "${GODOT:-}" ]; then exec env -C "$project" "${command[@]}"; fi

root=${GODOT_ROOT:-${TMPDIR:-/tmp}/godot-root}
if [ ! -x "$root/usr/bin/godot" ]; then
    graphics=(libgl1 libglx-mesa0 libgl1-mesa-dri libegl1 libvulkan1 mesa-vulkan-drivers)
    display=(xvfb xauth libxcursor1 libxi6 libxinerama1 libxrandr2 libxkbcommon0)
    debootstrap --variant=minbase testing "$root" > /dev/null
    chroot "$root" apt-get install -qq --no-install-recommends godot ca-certificates "${graphics[@]}" "${display[@]}" > /dev/null
fi
copy=$(mktemp -d -p "$root/tmp")
trap 'cp -ru "$copy/." "$project"; rm -rf "$copy"' EXIT
cp -rp "$project/." "$copy"
chroot "$root" env -C "${copy#"$root"}" TMPDIR=/tmp "${command[@]}"
