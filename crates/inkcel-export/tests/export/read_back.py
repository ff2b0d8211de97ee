"""read_back.py pillow|psd FILE: prints what a reader sees in FILE.

The first line is JSON, with an entry for each picture. Their RGBA pixels follow.
"""

import json
import sys

from PIL import Image, ImageSequence


def pillow(path):
    for frame in ImageSequence.Iterator(Image.open(path)):
        yield frame.convert("RGBA"), {"milliseconds": frame.info.get("duration", 0)}


def psd(path):
    """Each layer, then the merged picture."""
    from psd_tools import PSDImage

    document = PSDImage.open(path)
    for layer in document:
        canvas = Image.new("RGBA", document.size)
        canvas.paste(layer.topil(), layer.offset)
        yield canvas, {"name": layer.name, "blend": layer.blend_mode.name, "visible": layer.visible}
    yield document.topil().convert("RGBA"), {}


pictures = list({"pillow": pillow, "psd": psd}[sys.argv[1]](sys.argv[2]))
print(json.dumps([{"size": picture.size, **facts} for picture, facts in pictures]), flush=True)
for picture, _ in pictures:
    sys.stdout.buffer.write(picture.tobytes())
