"""PyTorch on one thread, with fused Adam, on batches that are already tensors.

A line of stdin sets up a workload, or asks for a round of the latest. Each gets one line of JSON in reply.
"""

import base64
import gzip
import json
import sys
import time
from typing import Any

import torch
from pytorch_layers import Builder
from torch import Tensor, nn


def read_idx(path: str, header_bytes: int) -> Tensor:
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        return torch.frombuffer(bytearray(file.read()), dtype=torch.uint8)[header_bytes:]


def as_tensor(tensor: dict[str, Any]) -> Tensor:
    values, dtype = bytearray(base64.b64decode(tensor["data"]["bytes"])), getattr(torch, tensor["data"]["type"])
    return torch.frombuffer(values, dtype=dtype).reshape(tensor["shape"])


def read_examples(setup: dict[str, Any]) -> tuple[Tensor, Tensor]:
    """The inputs, with a convolution's channels first, and the labels."""
    spec = setup["workload"]["spec"]
    if "examples" in setup:
        inputs, labels = (as_tensor(setup["examples"][name]) for name in ("x", "y"))
    else:
        inputs, labels = read_idx(setup["images"], 16).reshape(-1, *spec["input"]) / 255, read_idx(setup["labels"], 8)
    return inputs.movedim(-1, 1) if spec["layers"][0]["type"].startswith("conv") else inputs, labels.long()


class Trainer:
    """One form of the model, with its optimiser and its place in the batches."""

    def __init__(self, setup: dict[str, Any], form: str, inputs: Tensor, labels: Tensor) -> None:
        workload = setup["workload"]
        layout = torch.channels_last if form == "channels last" else torch.contiguous_format
        builder = Builder({name: as_tensor(value) for name, value in setup["weights"].items()}, form == "exact GELU")
        self.model = builder.sequence(workload["spec"]["layers"]).to(memory_format=layout)
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        self.optimizer = torch.optim.Adam(trained, lr=workload["learningRate"], fused=True)
        size = workload["batchSize"]
        pairs = zip(inputs.clone(memory_format=layout).split(size), labels.split(size), strict=True)
        self.batches = list(pairs)[: len(labels) // size]
        self.position = 0

    def round(self, steps: int, rewind: bool) -> dict[str, float]:
        first = 0 if rewind else self.position
        self.position = first + steps
        losses = []
        began = time.perf_counter()
        for index in range(first, self.position):
            x, y = self.batches[index % len(self.batches)]
            self.optimizer.zero_grad()
            loss = nn.functional.cross_entropy(self.model(x), y)
            loss.backward()
            self.optimizer.step()
            losses.append(loss.detach())
        milliseconds = 1000 * (time.perf_counter() - began)
        return {"msPerStep": milliseconds / steps, "loss": torch.stack(losses).mean().item()}


def main() -> None:
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_flush_denormal(True)
    trainers: dict[str, Trainer] = {}
    for line in sys.stdin:
        request = json.loads(line)
        if "workload" in request:
            examples = read_examples(request)
            trainers = {form: Trainer(request, form, *examples) for form in request["forms"]}
            reply = {"version": torch.__version__}
        else:
            reply = trainers[request["form"]].round(request["steps"], request.get("rewind", False))
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
