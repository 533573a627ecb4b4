"""Writes the training runs that every back end must reproduce, as PyTorch computes them in float64.

Usage: python tests/reference/make.py [FOLDER], with PyTorch installed. The default folder is runs/, beside this file.

Each run is one JSON file. `model` and `fit` are the arguments of createModel and fit, `weights` is the start, and `x`
and `y` are the data. `expected` holds each epoch's loss, and the weights and predictions after training.
"""

import json
import sys
from pathlib import Path

import torch
import torch.nn.functional as F

ACTIVATIONS = {
    None: lambda x: x,
    "relu": F.relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "gelu": lambda x: F.gelu(x, approximate="tanh"),
}


def draw(shape, spread=1.0):
    """Normal values, rounded to multiples of 1/4096 so that float32 holds them exactly."""
    return torch.round(spread * torch.randn(shape, dtype=torch.float64) * 4096) / 4096


class Network:
    """Evaluates a spec's layers, drawing each weight at its first use."""

    def __init__(self, layers):
        self.layers = layers
        self.weights = {}

    def weight(self, layer, role, shape, spread):
        name = f"{layer['name']}.{role}"
        if name not in self.weights:
            self.weights[name] = draw(shape, spread).requires_grad_()
        return self.weights[name]

    def dense(self, layer, x):
        features, units = x.shape[-1], layer["units"]
        y = x @ self.weight(layer, "weight", (features, units), features**-0.5)
        return y + self.weight(layer, "bias", (units,), 0.1) if layer.get("bias", True) else y

    def flatten(self, _layer, x):
        return x.flatten(1)

    def __call__(self, x):
        for layer in self.layers:
            x = ACTIVATIONS[layer.get("activation")](getattr(self, layer["type"])(layer, x))
        return x

    def snapshot(self):
        return {name: tensor_json(value) for name, value in self.weights.items()}


def make_optimizer(spec, parameters):
    """Passes on only the options that the spec gives, so the rest take PyTorch's defaults."""
    names = {"learningRate": "lr", "weightDecay": "weight_decay", "epsilon": "eps"}
    options = {names.get(key, key): value for key, value in spec.items() if key != "type"}
    if "beta1" in options:
        options["betas"] = options.pop("beta1"), options.pop("beta2")
    kind = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[spec["type"]]
    return kind(parameters, **options)


def make_task(loss, rows, outputs, class_weights):
    """Random targets, the loss of a batch, and the function from outputs to predictions."""
    weights = torch.tensor(class_weights, dtype=torch.float64) if class_weights else None
    if loss == "crossEntropy":
        return torch.randint(outputs, (rows,)), lambda z, y: F.cross_entropy(z, y, weights), lambda z: z.softmax(1)
    if loss == "mse":
        return draw((rows, outputs)), F.mse_loss, lambda z: z

    def binary(z, y):
        each = torch.ones_like(y) if weights is None else weights[y.long()]
        return F.binary_cross_entropy_with_logits(z, y, each, reduction="sum") / each.sum()

    return torch.randint(2, (rows, outputs)).double(), binary, torch.sigmoid


def tensor_json(tensor):
    values = tensor.detach().flatten().tolist()
    return {"shape": list(tensor.shape), "data": [v if isinstance(v, int) else float(f"{v:.9g}") for v in values]}


def run(input_shape, layers, loss, optimizer, rows, batch, input_scale=1, **options):
    torch.manual_seed(0)
    fit = {"optimizer": optimizer, "batchSize": batch, "epochs": 3, **options, "shuffle": False}
    x = draw((rows, *input_shape), input_scale)
    network = Network(layers)
    y, measure, predict = make_task(loss, rows, network(x).shape[1], fit.get("classWeights"))
    start = network.snapshot()

    parameters = list(network.weights.values())
    stepper = make_optimizer(optimizer, parameters)
    losses = []
    for _ in range(fit["epochs"]):
        total = 0.0
        for inputs, targets in zip(x.split(batch), y.split(batch)):
            stepper.zero_grad()
            value = measure(network(inputs), targets)
            value.backward()
            if "clipNorm" in fit:
                torch.nn.utils.clip_grad_norm_(parameters, fit["clipNorm"])
            stepper.step()
            total += value.item() * len(inputs)
        losses.append(total / rows)
    return {
        "model": {"input": input_shape, "layers": layers, "loss": loss},
        "fit": fit,
        "weights": start,
        "x": tensor_json(x),
        "y": tensor_json(y),
        "expected": {"loss": losses, "weights": network.snapshot(), "predictions": tensor_json(predict(network(x)))},
    }


def dense(name, units, activation=None, **options):
    return {"type": "dense", "name": name, "units": units, **({"activation": activation} if activation else {}), **options}


def mlp(hidden, activation, outputs):
    return [dense("a", hidden, activation), dense("b", outputs)]


SGD = {"type": "sgd", "learningRate": 0.1}
MOMENTUM = {"type": "sgd", "learningRate": 0.05, "momentum": 0.9}
NESTEROV = {**MOMENTUM, "nesterov": True, "weightDecay": 0.05}
ADAM = {"type": "adam", "learningRate": 0.01}
TUNED_ADAM = {**ADAM, "beta1": 0.7, "beta2": 0.9, "epsilon": 0.01, "weightDecay": 0.1}
ADAMW = {"type": "adamw", "learningRate": 0.01, "weightDecay": 0.1}
DEEP = [{"type": "flatten"}, dense("a", 11, "gelu", bias=False), dense("b", 1, "tanh"), dense("c", 5)]

RUNS = {
    "dense-sgd": run([12], mlp(8, "relu", 4), "crossEntropy", SGD, 32, 8),
    "dense-adam-short-batch": run([13], mlp(7, "tanh", 3), "crossEntropy", ADAM, 29, 8),
    "dense-momentum-clipped": run([5], mlp(9, "sigmoid", 2), "mse", MOMENTUM, 20, 6, clipNorm=0.5),
    "dense-adamw-binary": run([6], mlp(5, "gelu", 1), "binaryCrossEntropy", ADAMW, 21, 7),
    "dense-class-weights": run([6], mlp(5, "relu", 2), "crossEntropy", SGD, 24, 8, classWeights=[1, 3]),
    "dense-nesterov-flatten": run([3, 2, 3], DEEP, "crossEntropy", NESTEROV, 17, 5, classWeights=[1, 0.5, 2, 0, 1]),
    "dense-tuned-adam-multi-label": run([7], mlp(6, "relu", 3), "binaryCrossEntropy", TUNED_ADAM, 11, 16),
    "dense-binary-class-weights": run([3], mlp(5, "tanh", 1), "binaryCrossEntropy", SGD, 19, 4, classWeights=[1, 4]),
    "dense-batch-of-one": run([1], mlp(3, "tanh", 1), "mse", {"type": "adamw"}, 70, 1),
    "dense-huge-logits": run([5], [dense("a", 3)], "crossEntropy", {**SGD, "learningRate": 1e-5}, 13, 5, 1000),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "runs"
    for name, content in RUNS.items():
        (folder / f"{name}.json").write_text(json.dumps(content, separators=(",", ":")) + "\n")
