"""Has NumPy write the files in fixtures/. Run it with any Python that has NumPy."""

import io
import json
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np

FOLDER = Path(__file__).parent / "fixtures"


def sample(dtype: np.dtype) -> np.ndarray:
    """An array of shape [2, 3, 2] that has the ends of the type's range, as far as 32 bits go."""
    if dtype.kind in "iu":
        low, high = max(np.iinfo(dtype).min, -(2**31)), min(np.iinfo(dtype).max, 2**31 - 1)
        values = [low, high, *range(1, 11)]
    elif dtype.kind == "f":
        values = [-0.0, 0.1, -65504, 6e-8, 3e-5, np.inf, -np.inf, np.nan, 1, 2, 3, 1 / 3]
    elif dtype.kind == "c":
        values = [k - 0.5j * k for k in range(12)]
    elif dtype.kind == "b":
        values = [k % 5 < 2 for k in range(12)]
    else:
        values = ["", "cat", "é", "猫", "🐈", "a b", *"uvwxyz"]
        values = [value.encode() for value in values] if dtype.kind == "S" else values
    return np.array(values, dtype).reshape(2, 3, 2)


def expected(array: np.ndarray) -> dict:
    """What the reader must give. Numbers are text, since JSON has no NaN."""
    if array.dtype.kind in "SU":
        texts = [value.decode() if isinstance(value, bytes) else value for value in array.ravel().tolist()]
        return {"shape": array.shape, "type": "Array", "values": texts}
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], -1)
    kind = "Float32Array" if array.dtype.kind == "f" else "Uint8Array" if array.dtype == "u1" else "Int32Array"
    values = array.astype("f4" if array.dtype.kind == "f" else "i8").ravel().tolist()
    return {"shape": array.shape, "type": kind, "values": " ".join(json.dumps(value) for value in values)}


def main() -> None:
    arrays, answers = {}, {}
    for code in ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16", "S4", "U3"]:
        answers[code] = expected(sample(np.dtype(code)))
        for order, mark in (("little", "<"), ("big", ">")):
            arrays[f"{code} {order} C"] = sample(np.dtype(mark + code))
            arrays[f"{code} {order} F"] = np.asfortranarray(sample(np.dtype(mark + code)))
    for name, array in {"scalar": np.array(2.5), "empty": np.zeros((0, 3)), "vector": np.arange(3)}.items():
        arrays[name], answers[name] = array, expected(array)
    np.savez_compressed(FOLDER / "types.npz", **arrays)
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(answer)}" for name, answer in answers.items())
    (FOLDER / "types.json").write_text("{\n" + lines + "\n}\n")

    grid = np.arange(6, dtype="f4").reshape(2, 3)
    for version in (1, 2, 3):
        with open(FOLDER / f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, grid, version=(version, 0))
    np.savez(FOLDER / "stored.npz", grid, y=np.arange(2))
    # With this limit, zipfile writes the records that it would for an archive above 2 GiB.
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 0):
        np.savez(FOLDER / "zip64.npz", grid, y=np.arange(2))
        np.savez_compressed(FOLDER / "zip64-deflated.npz", grid, y=np.arange(2))
    np.savez_compressed(
        FOLDER / "refused.npz",
        grid=grid,
        pickled=np.array([{"a": 1}, None]),
        structured=np.zeros(2, [("a", "f4"), ("名", "i4")]),
        dates=np.array(["2024-01-01"], "M8[D]"),
        long=np.array([0, 2**31]),
        unsigned=np.array([2**64 - 1], "u8"),
        huge=np.array([0, 0, 1e300]),
    )

    seeds = []
    for name in ("i8 big F", "f2 little C", "U3 little F", "c8 big F", "scalar"):
        np.save(seed := io.BytesIO(), arrays[name])
        seeds.append(seed.getvalue().hex() + "\n")
    (FOLDER.parent.parent / "fuzz/seeds/npy.hex").write_text("".join(seeds))


main()
