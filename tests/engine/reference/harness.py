"""Trains a spec in PyTorch, and gives the run as JSON."""

from functools import partial

import torch
import torch.nn.functional as F
from torch.optim import lr_scheduler

from torch_layers import Network, draw


def make_optimizer(spec, parameters):
    """Passes on only the options that the spec gives, so the rest take PyTorch's defaults."""
    names = {"learningRate": "lr", "weightDecay": "weight_decay", "epsilon": "eps"}
    options = {names.get(key, key): value for key, value in spec.items() if key != "type"}
    if "beta1" in options:
        options["betas"] = options.pop("beta1"), options.pop("beta2")
    kind = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW", "rmsprop": "RMSprop"}[spec["type"]]
    return getattr(torch.optim, kind)(parameters, **options)


def make_scheduler(fit, stepper, steps_per_epoch):
    """A scheduler that is stepped after every batch, or None."""
    schedule, warmup = fit.get("schedule"), fit.get("warmupSteps")
    if not schedule:
        return None
    if schedule["type"] == "step":
        return lr_scheduler.StepLR(stepper, schedule["every"] * steps_per_epoch, schedule["factor"])
    rise = lr_scheduler.LinearLR(stepper, 1 / warmup, total_iters=warmup - 1)
    fall = lr_scheduler.CosineAnnealingLR(stepper, fit["epochs"] * steps_per_epoch - warmup)
    return lr_scheduler.SequentialLR(stepper, [rise, fall], [warmup])


def make_task(loss, shape):
    """Random targets for outputs of `shape`, the loss of each target, and the function from outputs to predictions."""
    options = loss if isinstance(loss, dict) else {"type": loss}
    smoothing = options.get("labelSmoothing", 0)

    def classes(z, y):
        return F.cross_entropy(z.movedim(-1, 1), y, reduction="none", label_smoothing=smoothing)

    def binary(z, y):
        return F.binary_cross_entropy_with_logits(z, y * (1 - smoothing) + smoothing / 2, reduction="none")

    if options["type"] == "crossEntropy":
        return torch.randint(shape[-1], shape[:-1]), classes, lambda z: z.softmax(-1)
    if options["type"] == "binaryCrossEntropy":
        return torch.randint(2, shape).double(), binary, torch.sigmoid
    regressions = {"mse": F.mse_loss, "mae": F.l1_loss, "huber": partial(F.huber_loss, delta=options.get("delta", 1))}
    return draw(shape), partial(regressions[options["type"]], reduction="none"), lambda z: z


def target_weights(y, class_weights, sample_weights):
    """The weight of each target. Their weighted mean is what PyTorch's `weight` argument computes."""
    each = torch.tensor(class_weights, dtype=torch.float64)[y.long()] if class_weights else torch.ones(y.shape).double()
    return each if sample_weights is None else (each.movedim(0, -1) * sample_weights).movedim(-1, 0)


def tensor_json(tensor):
    values = tensor.detach().flatten().tolist()
    return {"shape": list(tensor.shape), "data": [v if isinstance(v, int) else float(f"{v:.9g}") for v in values]}


def snapshot(network):
    return {name: tensor_json(value) for name, value in network.weights.items()}


def run(input_shape, layers, loss, optimizer, rows, batch, input_scale=1, weighted=False, sketches=False, **options):
    """With `sketches`, images are zero but for their middle and biases start at zero, so many sums are exactly zero."""
    torch.manual_seed(0)
    fit = {"optimizer": optimizer, "batchSize": batch, "epochs": 3, **options, "shuffle": False}
    vocabulary = layers[0].get("vocabulary")
    x = torch.randint(vocabulary, (rows, *input_shape)) if vocabulary else draw((rows, *input_shape), input_scale)
    network = Network(layers)
    y, measure, predict = make_task(loss, network(x).shape)
    if sketches:
        x = F.pad(x[:, 7:-7, 9:-9].abs(), (0, 0, 9, 9, 7, 7))
        for name, weight in network.weights.items():
            if name.endswith(".bias"):
                weight.detach().zero_()
    sample_weights = draw((rows,)).add(0.5).relu() if weighted else None
    weights = target_weights(y, fit.get("classWeights"), sample_weights)
    start = snapshot(network)

    parameters = network.parameters()
    stepper = make_optimizer(optimizer, parameters)
    scheduler = make_scheduler(fit, stepper, len(x.split(batch)))
    losses = []
    for _ in range(fit["epochs"]):
        total = 0.0
        for inputs, targets, each in zip(x.split(batch), y.split(batch), weights.split(batch), strict=True):
            stepper.zero_grad()
            value = (measure(network(inputs, training=True), targets) * each).sum() / each.sum() + network.penalty
            value.backward()
            if "clipNorm" in fit:
                torch.nn.utils.clip_grad_norm_(parameters, fit["clipNorm"])
            stepper.step()
            if scheduler:
                scheduler.step()
            total += value.item() * len(inputs)
        losses.append(total / rows)
    return {
        "model": {"input": input_shape, "layers": layers, "loss": loss},
        "fit": fit,
        "weights": start,
        "x": tensor_json(x),
        "y": tensor_json(y),
        **({"sampleWeights": tensor_json(sample_weights)} if weighted else {}),
        "expected": {"loss": losses, "weights": snapshot(network), "predictions": tensor_json(predict(network(x)))},
    }


def dense(name, units, activation=None, **options):
    return {
        "type": "dense",
        "name": name,
        "units": units,
        **({"activation": activation} if activation else {}),
        **options,
    }


def mlp(hidden, activation, outputs):
    return [dense("a", hidden, activation), dense("b", outputs)]


SGD = {"type": "sgd", "learningRate": 0.1}
MOMENTUM = {"type": "sgd", "learningRate": 0.05, "momentum": 0.9}
NESTEROV = {**MOMENTUM, "nesterov": True, "weightDecay": 0.05}
ADAM = {"type": "adam", "learningRate": 0.01}
TUNED_ADAM = {**ADAM, "beta1": 0.7, "beta2": 0.9, "epsilon": 0.01, "weightDecay": 0.1}
ADAMW = {"type": "adamw", "learningRate": 0.01, "weightDecay": 0.1}
