"""Evaluates a spec's layers with PyTorch's own operations, in float64. Tensors are channels last between layers."""

import math

import torch
import torch.nn.functional as F
from torch.func import functional_call

ACTIVATIONS = {
    None: lambda x: x,
    "relu": F.relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "gelu": lambda x: F.gelu(x, approximate="tanh"),
    "leakyRelu": F.leaky_relu,
    "silu": F.silu,
    "elu": F.elu,
    "relu6": F.relu6,
    "hardSigmoid": F.hardsigmoid,
    "hardSwish": F.hardswish,
}


def draw(shape, spread=1.0):
    """Normal values, rounded to multiples of 1/4096 so that float32 holds them exactly."""
    return torch.round(spread * torch.randn(shape, dtype=torch.float64) * 4096) / 4096


def per_axis(value, axes):
    return value if isinstance(value, list) else [value] * axes


def margins(layer, sizes, spans, strides):
    """[before, after] for each axis."""
    padding = layer.get("padding", "valid")
    if padding == "same":
        totals = [
            max((math.ceil(n / s) - 1) * s + span - n, 0) for n, span, s in zip(sizes, spans, strides, strict=True)
        ]
        return [[total // 2, total - total // 2] for total in totals]
    if padding == "causal":
        return [[span - 1, 0] for span in spans]
    return [per_axis(entry, 2) for entry in per_axis(0 if padding == "valid" else padding, len(sizes))]


def pad(x, ends, value=0):
    return F.pad(x, [end for axis in reversed(ends) for end in axis], value=value)


def channels_first(method):
    return lambda self, layer, x: method(self, layer, x.movedim(-1, 1)).movedim(1, -1)


class Network:
    """Draws each weight at its first use. After a call, `penalty` holds its L1 and L2 terms."""

    def __init__(self, layers):
        self.layers = layers
        self.weights = {}

    def __call__(self, x, training=False):
        self.training, self.penalty = training, 0
        return self.apply(self.layers, x)

    def apply(self, layers, x, block=None):
        for layer in layers:
            frozen = bool(block and block["frozen"]) or not layer.get("trainable", True)
            method = getattr(self, layer["type"].removesuffix("1d").removesuffix("2d"))
            x = ACTIVATIONS[layer.get("activation")](method({**layer, "frozen": frozen}, x))
        return x

    def parameters(self):
        return [weight for weight in self.weights.values() if weight.requires_grad]

    def weight(self, layer, role, shape, spread, mean=0, learns=True):
        name = f"{layer['name']}.{role}"
        if name not in self.weights:
            self.weights[name] = (mean + draw(shape, spread)).requires_grad_(learns and not layer["frozen"])
        return self.weights[name]

    def matrix(self, layer, role, shape):
        w = self.weight(layer, role, shape, math.prod(shape[:-1]) ** -0.5)
        if w.requires_grad:
            self.penalty += layer.get("l1", 0) * w.abs().sum() + layer.get("l2", 0) * w.square().sum()
        return w

    def bias(self, layer, size, role="bias"):
        return self.weight(layer, role, (size,), 0.1) if layer.get("bias", True) else None

    def dense(self, layer, x):
        weight = self.matrix(layer, "weight", (x.shape[-1], layer["units"]))
        return F.linear(x, weight.T, self.bias(layer, layer["units"]))

    def flatten(self, _layer, x):
        return x.flatten(1)

    def reshape(self, layer, x):
        return x.reshape(len(x), *layer["shape"])

    def activation(self, _layer, x):
        return x

    def residual(self, layer, x):
        return self.apply(layer["layers"], x, layer) + self.apply(layer.get("shortcut", []), x, layer)

    def parallel(self, layer, x):
        parts = [self.apply(branch, x, layer) for branch in layer["branches"]]
        if layer.get("join") != "product":
            return torch.cat(parts, -1)
        return torch.vmap(lambda *examples: math.prod(examples))(*parts)

    def convolution(self, layer, x, channels):
        """The weight in PyTorch's layout, the bias, the kernel's spans, and the keyword arguments."""
        taps, stride, dilation = (per_axis(layer.get(key, 1), x.ndim - 2) for key in ("kernel", "stride", "dilation"))
        groups = layer.get("groups", 1)
        weight = self.matrix(layer, "weight", (*taps, channels[0] // groups, channels[1])).movedim((-1, -2), (0, 1))
        spans = [(k - 1) * d + 1 for k, d in zip(taps, dilation, strict=True)]
        options = {"stride": stride, "dilation": dilation, "groups": groups}
        return weight, self.bias(layer, layer["filters"]), spans, options

    @channels_first
    def conv(self, layer, x):
        weight, bias, spans, options = self.convolution(layer, x, (x.shape[1], layer["filters"]))
        padded = pad(x, margins(layer, x.shape[2:], spans, options["stride"]))
        return (F.conv1d if x.ndim == 3 else F.conv2d)(padded, weight, bias, **options)

    @channels_first
    def convTranspose(self, layer, x):
        weight, bias, spans, options = self.convolution(layer, x, (layer["filters"], x.shape[1]))
        options["output_padding"] = layer.get("outputPadding", 0)
        y = (F.conv_transpose1d if x.ndim == 3 else F.conv_transpose2d)(x, weight, bias, **options)
        ends = margins(
            layer, [n * s for n, s in zip(x.shape[2:], options["stride"], strict=True)], spans, options["stride"]
        )
        if layer.get("padding") == "causal":
            ends = [[0, span - s] for span, s in zip(spans, options["stride"], strict=True)]
        return pad(y, [[-before, -after] for before, after in ends])

    def pool(self, layer, x, functions, filling):
        size = per_axis(layer["size"], x.ndim - 2)
        stride = per_axis(layer.get("stride", size), x.ndim - 2)
        return functions[x.ndim - 3](pad(x, margins(layer, x.shape[2:], size, stride), filling), size, stride)

    @channels_first
    def maxPool(self, layer, x):
        return self.pool(layer, x, (F.max_pool1d, F.max_pool2d), -math.inf)

    @channels_first
    def avgPool(self, layer, x):
        means, shares = (self.pool(layer, t, (F.avg_pool1d, F.avg_pool2d), 0) for t in (x, torch.ones_like(x)))
        return means if layer.get("countPadding") else means / shares

    def globalAvgPool(self, _layer, x):
        return x.flatten(1, -2).mean(1)

    def globalMaxPool(self, _layer, x):
        return x.flatten(1, -2).max(1).values

    @channels_first
    def upsample(self, layer, x):
        mode = ("linear" if x.ndim == 3 else "bilinear") if layer.get("mode") == "linear" else "nearest"
        return F.interpolate(x, scale_factor=layer["size"], mode=mode)

    @channels_first
    def batchNorm(self, layer, x):
        shape = x.shape[1:2]
        scale, bias = self.weight(layer, "weight", shape, 0.1, 1), self.bias(layer, shape[0])
        mean = self.weight(layer, "runningMean", shape, 0.1, learns=False)
        variance = self.weight(layer, "runningVar", shape, 0.1, 1, learns=False)
        # PyTorch refuses to train on one value a channel, for which homegrad takes the running statistics.
        training = self.training and not layer["frozen"] and x.numel() > shape[0]
        return F.batch_norm(
            x, mean, variance, scale, bias, training, layer.get("momentum", 0.1), layer.get("epsilon", 1e-5)
        )

    def layerNorm(self, layer, x):
        shape = x.shape[-1:]
        scale = self.weight(layer, "weight", shape, 0.1, 1)
        return F.layer_norm(x, shape, scale, self.bias(layer, shape[0]), layer.get("epsilon", 1e-5))

    def embedding(self, layer, x):
        return F.embedding(x, self.matrix(layer, "weight", (layer["vocabulary"], layer["units"])))

    def positionEmbedding(self, layer, x):
        return x + self.matrix(layer, "weight", x.shape[1:])[: x.shape[1]]

    def recur(self, layer, x, kind, gates):
        features, units = x.shape[-1], layer["units"]
        weights = {
            "weight_ih_l0": self.matrix(layer, "weight", (features, gates * units)).T,
            "weight_hh_l0": self.matrix(layer, "recurrentWeight", (units, gates * units)).T,
        }
        if layer.get("bias", True):
            weights["bias_ih_l0"] = self.bias(layer, gates * units)
            weights["bias_hh_l0"] = self.bias(layer, gates * units, "recurrentBias")
        module = kind(features, units, bias=layer.get("bias", True), batch_first=True, device="meta")
        order = (lambda t: t.flip(1)) if layer.get("reverse") else (lambda t: t)
        states, _ = functional_call(module, weights, order(x))
        return order(states) if layer.get("sequence") else states[:, -1]

    def gru(self, layer, x):
        return self.recur(layer, x, torch.nn.GRU, 3)

    def lstm(self, layer, x):
        return self.recur(layer, x, torch.nn.LSTM, 4)

    def selfAttention(self, layer, x):
        _, steps, size = x.shape
        inward = self.matrix(layer, "weight", (size, 3 * size)).T, self.bias(layer, 3 * size)
        outward = self.matrix(layer, "outputWeight", (size, size)).T, self.bias(layer, size, "outputBias")
        later = torch.ones(steps, steps, dtype=torch.bool).triu(1) if layer.get("causal") else None
        x = x.transpose(0, 1)
        y, _ = F.multi_head_attention_forward(
            x, x, x, size, layer["heads"], *inward, None, None, False, 0, *outward, attn_mask=later
        )
        return y.transpose(0, 1)
