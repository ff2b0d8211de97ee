#!/bin/sh
# Stands in for an ffmpeg that was built without VP9.
echo "Unknown encoder 'libvpx-vp9'" >&2
exit 1
