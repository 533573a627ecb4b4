"""The functions of tests/api/custom/functions.mjs, over whole batches. Tracing them needs a built library."""

import json
import subprocess
from pathlib import Path

import torch
import torch.nn.functional as F

from harness import tensor_json
from torch_layers import draw

TRACE = "console.log(JSON.stringify({ ...(await import('./functions.mjs')) }))"
TRACED = json.loads(
    subprocess.check_output(["node", "--input-type=module", "-e", TRACE], cwd=Path(__file__).parents[2] / "api/custom")
)
STEPS, FEATURES, ROWS, BATCH, EPOCHS, RATE = 4, 3, 19, 7, 3, 0.2


def attention(x, w):
    steps = torch.cat([w["a.start"].expand(len(x), 1, -1), x], 1)
    keys, values = (steps @ w["a.in"]).unflatten(2, (2, 6)).transpose(1, 2).chunk(2, -1)
    position = torch.arange(STEPS + 1)
    distance = position[:, None] - position
    bias = (-distance * w["a.decay"]).masked_fill(distance < 0, -torch.inf)
    return F.scaled_dot_product_attention(keys, values, values, bias).transpose(1, 2).flatten(2)


def statistics(x, w):
    change = x.diff(dim=1, prepend=torch.zeros_like(x[:, :1])).abs().mean(1)
    spread = ((x - x.mean(1, keepdim=True).detach()).square().sum(1) + 1).rsqrt()
    trend = (x.mT @ w["b.taps"]).clamp(-0.3, 0.4)
    return torch.cat([change, spread, trend, x.amax(1).tanh(), x.amin(1).sigmoid() ** 3], 1) * w["b.gain"].exp()


def focal(z, y):
    each = F.cross_entropy(z, y, reduction="none")
    return ((1 - (-each).exp()) ** 1.5 * each).mean()


def gaussian(z, y):
    each = F.gaussian_nll_loss(z[:, :2], y, (F.softplus(z[:, 2:]) + 0.1) ** 2, reduction="none")
    return (each * torch.tensor([1, 0.25]) * ((y < 1) | (y >= 2))).mean()


def problem(measure):
    """The weights, the inputs, the network as a function, and its spec."""
    shapes = {"a.start": (1, FEATURES), "a.in": (FEATURES, 12), "a.decay": (2, 1, 1)}
    shapes |= {"b.taps": (STEPS + 1,), "b.gain": (), "c.weight": (30, 4), "c.bias": (4,)}
    w = {name: draw(shape, 0.3).requires_grad_() for name, shape in shapes.items()}

    def network(batch):
        return statistics(attention(batch, w), w) @ w["c.weight"] + w["c.bias"]

    layers = [{**TRACED["attention"], "name": "a"}, {**TRACED["statistics"], "name": "b"}]
    layers.append({"type": "dense", "name": "c", "units": 4})
    model = {"input": [STEPS, FEATURES], "layers": layers, "loss": TRACED[measure.__name__]}
    return w, draw((ROWS, STEPS, FEATURES)), network, model


def run(measure, make_targets, predict):
    torch.manual_seed(0)
    w, x, network, model = problem(measure)
    y = make_targets()

    def snapshot():
        return {name: tensor_json(value) for name, value in w.items()}

    start, stepper, losses = snapshot(), torch.optim.SGD(w.values(), RATE), [0.0] * EPOCHS
    for epoch in range(EPOCHS):
        for inputs, targets in zip(x.split(BATCH), y.split(BATCH), strict=True):
            stepper.zero_grad()
            value = measure(network(inputs), targets)
            value.backward()
            stepper.step()
            losses[epoch] += value.item() * len(inputs) / ROWS
    return {
        "model": model,
        "fit": {
            "optimizer": {"type": "sgd", "learningRate": RATE},
            "batchSize": BATCH,
            "epochs": EPOCHS,
            "shuffle": False,
        },
        "weights": start,
        "x": tensor_json(x),
        "y": tensor_json(y),
        "expected": {"loss": losses, "weights": snapshot(), "predictions": tensor_json(predict(network(x)))},
    }


RUNS = {
    "custom-focal": run(focal, lambda: torch.randint(4, (ROWS,)), lambda z: z.softmax(1)),
    "custom-gaussian": run(gaussian, lambda: draw((ROWS, 2)), lambda z: z),
}
