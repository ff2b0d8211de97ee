"""stack_psd.py IN.psd OUT.png: stacks the layers as psd-tools does, and prints the name and blend mode of each."""

import sys

from psd_tools import PSDImage

document = PSDImage.open(sys.argv[1])
document.composite(ignore_preview=True, force=True).convert("RGBA").save(sys.argv[2])
for layer in document:
    print(layer.name, layer.blend_mode.name)
