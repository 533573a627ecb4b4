"""Trains a spec in PyTorch, and gives the run as JSON."""

import torch
import torch.nn.functional as F

from torch_layers import Network, draw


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


def snapshot(network):
    return {name: tensor_json(value) for name, value in network.weights.items()}


def run(input_shape, layers, loss, optimizer, rows, batch, input_scale=1, **options):
    torch.manual_seed(0)
    fit = {"optimizer": optimizer, "batchSize": batch, "epochs": 3, **options, "shuffle": False}
    vocabulary = layers[0].get("vocabulary")
    x = torch.randint(vocabulary, (rows, *input_shape)) if vocabulary else draw((rows, *input_shape), input_scale)
    network = Network(layers)
    y, measure, predict = make_task(loss, rows, network(x).shape[1], fit.get("classWeights"))
    start = snapshot(network)

    parameters = network.parameters()
    stepper = make_optimizer(optimizer, parameters)
    losses = []
    for _ in range(fit["epochs"]):
        total = 0.0
        for inputs, targets in zip(x.split(batch), y.split(batch)):
            stepper.zero_grad()
            value = measure(network(inputs, training=True), targets) + network.penalty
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
        "expected": {"loss": losses, "weights": snapshot(network), "predictions": tensor_json(predict(network(x)))},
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
