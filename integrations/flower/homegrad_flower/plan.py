"""What all sites must have in common, and the model files that are made from it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy
from flwr.app import Array, ArrayRecord, ConfigRecord
from safetensors import SafetensorError

from .errors import HomegradError

_CONFIG_KEY = "homegrad-plan"
_VERSION = 1
_COMPARED = ("labels", "preprocessing", "privacy", "spec")
# A site's history and checksums stay behind.
_KEPT = ("format", "version", "training", *_COMPARED)


@dataclass(frozen=True)
class Plan:
    """The network, its labels and its preprocessing, and whether the participants train privately."""

    metadata: dict[str, str]
    """The metadata of a homegrad model file."""
    private: bool

    def config(self) -> ConfigRecord:
        """A new record for a strategy's `train_config` or `evaluate_config`. Sites refuse a message without it."""
        plan = {"version": _VERSION, "metadata": self.metadata, "private": self.private}
        return ConfigRecord({_CONFIG_KEY: json.dumps(plan)})

    def save(self, arrays: ArrayRecord, path: str | os.PathLike[str]) -> None:
        """Writes a homegrad model file with these weights. An earlier file is replaced only by a whole one."""
        draft = Path(f"{os.fspath(path)}.{os.getpid()}.tmp")
        draft.write_bytes(write_model(self, arrays))
        draft.replace(path)


def plan_in(config: ConfigRecord) -> Plan:
    """Reads what `Plan.config` wrote."""
    text = config.get(_CONFIG_KEY)
    if not isinstance(text, str):
        raise HomegradError("the message has no plan; give plan.config() as train_config and as evaluate_config")
    plan = json.loads(text)
    if plan["version"] != _VERSION:
        raise HomegradError(f"the plan has version {plan['version']}, not {_VERSION}; update homegrad-flower")
    return Plan(plan["metadata"], plan["private"])


def write_model(plan: Plan, arrays: ArrayRecord) -> bytes:
    """A model file. Some strategies, such as FedAdam, give float64, which it cannot hold."""
    with np.errstate(over="ignore"):
        weights = {name: np.ascontiguousarray(array.numpy(), np.float32) for name, array in arrays.items()}
    for name, values in weights.items():
        if not np.isfinite(values).all():
            raise HomegradError(f"the weight {name} holds a NaN or an infinity; lower the strategy's learning rate")
    return safetensors.numpy.save(weights, plan.metadata)


def read_model(file: bytes) -> tuple[dict[str, str], ArrayRecord]:
    """The plan's part of a model file's metadata, and its weights in the order of their names."""
    try:
        weights = safetensors.numpy.load(file)
    except SafetensorError as error:
        raise HomegradError(f"the coordinator's answer is not a model file: {error}") from None
    metadata = json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")]).get("__metadata__", {})
    arrays = ArrayRecord({name: Array(weights[name]) for name in sorted(weights)})
    return {key: metadata[key] for key in _KEPT if key in metadata}, arrays


def difference(first: Plan, second: Plan) -> str | None:
    """The first place in which two plans differ, with both values."""

    def parts(plan: Plan) -> dict[str, object]:
        return {"private": plan.private} | {key: json.loads(plan.metadata.get(key, "null")) for key in _COMPARED}

    return _difference(parts(first), parts(second), "plan")


def _difference(first: object, second: object, place: str) -> str | None:
    if isinstance(first, dict) and isinstance(second, dict):
        inside = [(first.get(key), second.get(key), f"{place}.{key}") for key in first | second]
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        inside = [(a, b, f"{place}[{_name(a) or i}]") for i, (a, b) in enumerate(zip(first, second, strict=True))]
    else:
        return None if first == second else f"{place} is {json.dumps(first):.200} against {json.dumps(second):.200}"
    return next(filter(None, (_difference(*each) for each in inside)), None)


def _name(item: object) -> str | None:
    return json.dumps(item["name"]) if isinstance(item, dict) and "name" in item else None
