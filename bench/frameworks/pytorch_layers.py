"""The workloads' layers as PyTorch's own modules, filled with homegrad's weights. Maps are held channels first."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

Layer = dict[str, Any]


class Apply(nn.Module):
    """A function of the input and of some modules or parameters."""

    def __init__(self, function: Callable[..., Tensor], **parts: nn.Module | nn.Parameter) -> None:
        super().__init__()
        self.function = function
        self.names = list(parts)
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, x: Tensor) -> Tensor:
        return self.function(x, *(getattr(self, name) for name in self.names))


def filled(module: nn.Module, **values: Tensor | None) -> nn.Module:
    with torch.no_grad():
        for name, parameter in module.named_parameters():
            parameter.copy_(values[name])
    return module


def linear(weight: Tensor, bias: Tensor | None) -> nn.Module:
    return filled(nn.Linear(*weight.shape, bias=bias is not None), weight=weight.T, bias=bias)


def convolution(layer: Layer, weight: Tensor, bias: Tensor | None) -> nn.Module:
    *kernel, inputs, filters = weight.shape
    stride, groups, padding = layer.get("stride", 1), layer.get("groups", 1), layer["padding"]
    if padding == "same":
        if stride > 1 or kernel[0] % 2 == 0:
            raise ValueError("PyTorch's convolutions pad both sides alike")
        padding = kernel[0] // 2
    kind = nn.Conv1d if len(kernel) == 1 else nn.Conv2d
    module = kind(inputs * groups, filters, kernel, stride, padding, groups=groups, bias=bias is not None)
    return filled(module, weight=weight.movedim((-1, -2), (0, 1)), bias=bias)


def recurrence(layer: Layer, own: dict[str, Tensor]) -> nn.Module:
    kind = nn.LSTM if layer["type"] == "lstm" else nn.GRU
    cell = filled(
        kind(len(own["weight"]), layer["units"], batch_first=True),
        weight_ih_l0=own["weight"].T,
        weight_hh_l0=own["recurrentWeight"].T,
        bias_ih_l0=own["bias"],
        bias_hh_l0=own["recurrentBias"],
    )
    if kind is nn.LSTM:
        return Apply(lambda x, lstm: lstm(x)[1][0][0], cell=cell)
    return Apply(lambda x, gru: gru(x)[1][0], cell=cell)


def attention(heads: int, own: dict[str, Tensor]) -> nn.Module:
    def attend(x: Tensor, project: nn.Module, mix: nn.Module) -> Tensor:
        q, k, v = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in project(x).chunk(3, -1))
        return mix(nn.functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))

    return Apply(attend, project=linear(own["weight"], own["bias"]), mix=linear(own["outputWeight"], own["outputBias"]))


class Builder:
    """Makes each layer's module, in the order that gives the layers their names."""

    def __init__(self, weights: dict[str, Tensor], exact_gelu: bool) -> None:
        self.weights = weights
        self.counts: Counter[str] = Counter()
        self.channels = 0
        """Of the last convolution, until a dense layer has read it."""
        self.activations: dict[str, Callable[[], nn.Module]] = {
            "relu": lambda: nn.ReLU(inplace=True),
            "relu6": lambda: nn.ReLU6(inplace=True),
            "gelu": lambda: nn.GELU("none" if exact_gelu else "tanh"),
        }

    def sequence(self, layers: list[Layer]) -> nn.Sequential:
        if [layer["type"] for layer in layers[:2]] == ["embedding", "globalAvgPool"]:
            bag = nn.EmbeddingBag.from_pretrained(self.weights["embedding1.weight"].clone(), freeze=False, mode="mean")
            return nn.Sequential(bag, *self.sequence(layers[2:]))
        modules = nn.Sequential()
        for layer in layers:
            modules.append(self.module(layer).requires_grad_(layer.get("trainable", True)))
            if "activation" in layer:
                modules.append(self.activations[layer["activation"]]())
        return modules

    def module(self, layer: Layer) -> nn.Module:
        kind = layer["type"]
        self.counts[kind] += 1
        prefix = f"{kind}{self.counts[kind]}."
        own = {name.removeprefix(prefix): value for name, value in self.weights.items() if name.startswith(prefix)}
        match kind:
            case "flatten":
                return nn.Flatten()
            case "dense":
                weight = own["weight"]
                if self.channels:
                    # Our flatten puts the channels last, and PyTorch's puts them first.
                    weight = weight.unflatten(0, (-1, self.channels)).transpose(0, 1).flatten(0, 1)
                    self.channels = 0
                return linear(weight, own.get("bias"))
            case "conv1d" | "conv2d":
                self.channels = layer["filters"]
                return convolution(layer, own["weight"], own.get("bias"))
            case "maxPool1d":
                return nn.MaxPool1d(layer["size"])
            case "maxPool2d":
                return nn.MaxPool2d(layer["size"])
            case "globalAvgPool" if self.counts["conv2d"]:
                return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten())
            case "globalAvgPool":
                axis = 2 if self.channels else 1
                return Apply(lambda x: x.mean(axis))
            case "batchNorm":
                return filled(nn.BatchNorm2d(len(own["weight"])), **own)
            case "layerNorm":
                return filled(nn.LayerNorm(len(own["weight"])), **own)
            case "residual":
                main, shortcut = self.sequence(layer["layers"]), self.sequence(layer.get("shortcut", []))
                return Apply(lambda x, f, g: f(x) + g(x), main=main, shortcut=shortcut)
            case "embedding":
                return filled(nn.Embedding(*own["weight"].shape), **own)
            case "positionEmbedding":
                return Apply(torch.add, weight=nn.Parameter(own["weight"].clone()))
            case "lstm" | "gru":
                return recurrence(layer, own)
            case "selfAttention":
                return attention(layer["heads"], own)
        raise ValueError(f"there is no rule for {kind}")
