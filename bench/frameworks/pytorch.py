"""PyTorch on one thread, with fused Adam, on batches that are already tensors.

The first line of stdin is the set-up, and each later one asks for a round. Each gets one line of JSON in reply.
"""

import gzip
import json
import sys
import time
from typing import Any

import torch
from torch import Tensor, nn


def read_idx(path: str, header_bytes: int) -> Tensor:
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        return torch.frombuffer(bytearray(file.read()), dtype=torch.uint8)[header_bytes:]


def as_tensor(tensor: dict[str, Any]) -> Tensor:
    return torch.tensor(tensor["data"]).reshape(tensor["shape"])


def build(layers: list[dict[str, Any]], weights: dict[str, Any]) -> nn.Sequential:
    modules: list[nn.Module] = []
    counts: dict[str, int] = {}
    for layer in layers:
        kind = layer["type"]
        counts[kind] = counts.get(kind, 0) + 1
        if kind == "flatten":
            modules.append(nn.Flatten())
        elif kind == "maxPool2d":
            modules.append(nn.MaxPool2d(layer["size"]))
        elif kind == "embedding":
            # It takes the mean too, which is PyTorch's faster form of the pool that follows.
            table = as_tensor(weights[f"{kind}{counts[kind]}.weight"])
            modules.append(nn.EmbeddingBag.from_pretrained(table, freeze=False, mode="mean"))
        elif kind != "globalAvgPool":
            weight, bias = (weights[f"{kind}{counts[kind]}.{name}"] for name in ("weight", "bias"))
            matrix = as_tensor(weight).float()
            if kind == "conv2d":
                kernel, _, inputs, channels = matrix.shape
                module = nn.Conv2d(inputs, channels, kernel, padding=kernel // 2)
                matrix = matrix.permute(3, 2, 0, 1)
            else:
                module = nn.Linear(*matrix.shape)
                matrix = matrix.T
                if counts[kind] == 1 and "conv2d" in counts:
                    # Our flatten puts the channels last, and PyTorch's puts them first.
                    matrix = matrix.unflatten(1, (-1, channels)).transpose(1, 2).flatten(1)
            module.load_state_dict({"weight": matrix, "bias": as_tensor(bias).float()})
            modules.append(module)
        if layer.get("activation") == "relu":
            modules.append(nn.ReLU(inplace=True))
    return nn.Sequential(*modules)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_flush_denormal(True)
    setup = json.loads(sys.stdin.readline())
    workload = setup["workload"]
    layout = torch.channels_last if setup["channelsLast"] else torch.contiguous_format
    model = build(workload["spec"]["layers"], setup["weights"]).to(memory_format=layout)
    optimizer = torch.optim.Adam(model.parameters(), lr=workload["learningRate"], fused=True)
    if "examples" in setup:
        inputs, labels = (as_tensor(setup["examples"][name]) for name in ("x", "y"))
    else:
        images = read_idx(setup["images"], 16).reshape(-1, 1, *workload["spec"]["input"][:2]) / 255
        inputs, labels = images.to(memory_format=layout), read_idx(setup["labels"], 8).long()
    size = workload["batchSize"]
    pairs = zip(inputs.split(size), labels.split(size), strict=True)
    batches = list(pairs)[: len(labels) // size]
    print(json.dumps({"version": torch.__version__}), flush=True)

    position = 0
    for line in sys.stdin:
        request = json.loads(line)
        first = 0 if request.get("rewind") else position
        position = first + request["steps"]
        losses = []
        began = time.perf_counter()
        for index in range(first, position):
            x, y = batches[index % len(batches)]
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(x), y)
            loss.backward()
            optimizer.step()
            losses.append(loss.detach())
        milliseconds = 1000 * (time.perf_counter() - began)
        reply = {"msPerStep": milliseconds / len(losses), "loss": torch.stack(losses).mean().item()}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
