"""Writes tests/data/photos/fixtures: small image files, Pillow's resizing, and timm's features.

pip install timm, then: python tests/data/photos/make_fixtures.py FOLDER
FOLDER holds each backbone's model.safetensors as NAME.safetensors.
support.mjs has the same formulas for the picture and the made-up weights.
"""

import json
import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image, ImageOps

OUT = Path(__file__).parent / "fixtures"
NAMES = ["mobilenetv3_small_100.lamb_in1k", "mobilenetv3_large_100.ra_in1k", "resnet18.a1_in1k"]
# Without these gains on depthwise kernels, made-up weights would give features that hardly depend on the image.
GAINS = dict(zip(NAMES, [2, 1.5, 1], strict=True))
# What each EXIF orientation undoes.
T = Image.Transpose
STORED = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def picture(width, height):
    y, x = np.mgrid[:height, :width]
    return np.stack([(x * 3 + y) % 256, (x * y // 16) % 256, (x // 9 + y // 14) % 2 * 200 + 20], -1).astype(np.uint8)


def made_up(name, shape, gain):
    mixed = (np.arange(int(np.prod(shape)), dtype=np.uint32) + np.uint32(sum(name.encode()))) * np.uint32(2654435761)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(2246822519)
    noise = ((mixed >> 8) / 2**23 - 1).reshape(shape)
    if len(shape) > 1:
        return noise * np.sqrt(4.5 / np.prod(shape[1:])) * (gain if shape[1] == 1 else 1)
    return noise * 0.1 + name.endswith(("weight", "running_var"))


def features(model, side):
    x = (picture(side, side) / 255 - model.pretrained_cfg["mean"]) / model.pretrained_cfg["std"]
    with torch.no_grad():
        return model.double().eval()(torch.from_numpy(x).permute(2, 0, 1)[None])[0].float().numpy()


def write_backbones():
    shapes = {}
    for name in NAMES:
        model = timm.create_model(name, checkpoint_path=f"{sys.argv[1]}/{name}.safetensors")
        model.reset_classifier(0)
        features(model, 224).tofile(OUT / f"{name}.published.bin")
        shapes[name] = {key: list(value.shape) for key, value in model.state_dict().items() if value.ndim > 0}
        weights = {
            key: torch.from_numpy(made_up(key, shape, GAINS[name])).float() for key, shape in shapes[name].items()
        }
        model.load_state_dict(weights, strict=False)
        features(model, 64).tofile(OUT / f"{name}.made-up.bin")
    (OUT / "shapes.json").write_text(json.dumps(shapes, separators=(",", ":")))


def write_images():
    source = Image.fromarray(picture(203, 131))
    resized = [source.resize(size, Image.BILINEAR) for size in [(24, 20), (230, 3)]]
    resized += [ImageOps.fit(source, size, Image.BILINEAR) for size in [(20, 20), (40, 9)]]
    resized += [ImageOps.pad(source, (20, 21), Image.BILINEAR)]
    (OUT / "resized.bin").write_bytes(b"".join(image.tobytes() for image in resized))
    for name, options in {"restarts": {"subsampling": 1}, "restarts-progressive": {"progressive": True}}.items():
        source.save(OUT / f"{name}.jpg", quality=50, restart_marker_blocks=5, **options)

    # Quarters of red, green, blue and yellow.
    quarters = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
    upright = Image.fromarray(quarters.repeat(16, 0).repeat(32, 1))
    for orientation, turn in STORED.items():
        exif = Image.Exif()
        exif[0x112] = orientation
        for suffix in ["jpg", "png", "webp"] if orientation == 6 else ["jpg"]:
            upright.transpose(turn).save(OUT / f"turned-{orientation}.{suffix}", exif=exif, quality=95, optimize=True)
    upright.resize((1024, 1024), Image.NEAREST).save(OUT / "megapixel.jpg", optimize=True)
    upright.save(OUT / "progressive.jpg", progressive=True, quality=95)
    upright.save(OUT / "lossless.webp", lossless=True)
    upright.save(OUT / "lossy.webp", quality=95)
    upright.quantize(4).save(OUT / "palette.png")
    upright.convert("CMYK").save(OUT / "cmyk.jpg", quality=95)
    grey = upright.convert("L")
    grey.save(OUT / "grey.jpg", quality=95)
    grey.save(OUT / "grey.png")
    Image.fromarray(np.array(grey).astype(np.uint16) * 257).save(OUT / "grey-16.png")
    clear = upright.copy()
    clear.putalpha(Image.fromarray(np.array([[255, 0], [128, 255]], np.uint8).repeat(16, 0).repeat(32, 1)))
    clear.save(OUT / "clear.png")
    clear.save(OUT / "clear.webp", lossless=True)


OUT.mkdir(exist_ok=True)
write_images()
write_backbones()
