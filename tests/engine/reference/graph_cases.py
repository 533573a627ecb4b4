"""Graph models and sequences of different lengths. PyTorch sees each example alone and without its padding, so it needs
no masks. The padding of the stored data holds values that would spoil any result that read them.
"""

import math

import torch

import private_cases
from harness import ADAM, MOMENTUM, SGD, dense, make_optimizer, make_task, snapshot, tensor_json
from layer_cases import FLATTEN, MEAN, conv, layer
from torch_layers import ACTIVATIONS, Network, draw

PADDING = 99.0


class Graph(Network):
    """Evaluates a spec with `inputs` and `outputs`."""

    def __init__(self, spec):
        super().__init__(spec["layers"])
        self.outputs = spec["outputs"]

    def __call__(self, inputs, training=False):
        self.training, self.penalty = training, 0
        values, last = dict(inputs), next(iter(inputs.values()))
        for spec in self.layers:
            sources = spec.get("from", [])
            given = [values[name] for name in ([sources] if isinstance(sources, str) else sources)] or [last]
            method = getattr(self, spec["type"].removesuffix("1d"))
            own = {**spec, "name": spec.get("shares", spec.get("name")), "frozen": False}
            values[spec.get("name")] = last = ACTIVATIONS[spec.get("activation")](method(own, *given))
        return {name: values[name] for name in self.outputs}

    def add(self, _layer, *parts):
        return sum(parts)

    def multiply(self, _layer, *parts):
        return math.prod(parts)

    def concat(self, _layer, *parts):
        return torch.cat(parts, -1)

    def crossAttention(self, layer, x, context):
        size, width = x.shape[-1], context.shape[-1]
        module = torch.nn.MultiheadAttention(size, layer["heads"], kdim=width, vdim=width, batch_first=True)
        weights = {
            "q_proj_weight": self.matrix(layer, "queryWeight", (size, size)).T,
            "k_proj_weight": self.matrix(layer, "keyWeight", (width, size)).T,
            "v_proj_weight": self.matrix(layer, "valueWeight", (width, size)).T,
            "in_proj_bias": self.bias(layer, 3 * size),
            "out_proj.weight": self.matrix(layer, "outputWeight", (size, size)).T,
            "out_proj.bias": self.bias(layer, size, "outputBias"),
        }
        return torch.func.functional_call(module, weights, (x, context, context))[0]


class Problem:
    """Random examples for a spec. `ids` gives the vocabulary of each input of tokens, and `ragged` names the padded."""

    def __init__(self, spec, rows, ids=None, ragged=()):
        torch.manual_seed(0)
        self.spec, self.rows, self.network = spec, rows, Graph(spec)
        self.x = {
            name: torch.randint(ids[name], (rows, *shape)) if name in (ids or {}) else draw((rows, *shape))
            for name, shape in spec["inputs"].items()
        }
        self.shapes = {name: z.shape for name, z in self.network(self.x).items()}
        self.tasks = {name: make_task(spec["outputs"][name]["loss"], shape) for name, shape in self.shapes.items()}
        self.lengths = {name: torch.randint(spec["inputs"][name][0], (rows,)) + 1 for name in ragged}
        for name, lengths in self.lengths.items():
            lengths[:2] = torch.tensor([1, spec["inputs"][name][0]])
            for i in range(rows if self.x[name].is_floating_point() else 0):
                self.x[name][i, lengths[i] :] = PADDING

    def alone(self, i, training=False):
        cut = {
            name: x[i : i + 1, : self.lengths[name][i]] if name in self.lengths else x[i : i + 1]
            for name, x in self.x.items()
        }
        return self.network(cut, training)

    def loss_of(self, i):
        total = 0
        for name, z in self.alone(i, training=True).items():
            y, measure, _ = self.tasks[name]
            target = y[i : i + 1, : z.shape[1]] if z.ndim == 3 else y[i : i + 1]
            total = total + self.spec["outputs"][name].get("weight", 1) * measure(z, target).mean()
        return total

    def finish(self, run):
        """Adds the data, and the predictions of each example alone."""
        each = [self.alone(i) for i in range(self.rows)]
        run["expected"]["predictions"] = {
            name: [tensor_json(predict(z[name]))["data"] for z in each] for name, (_, _, predict) in self.tasks.items()
        }
        tensors = {"x": self.x, "y": {name: task[0] for name, task in self.tasks.items()}, "lengths": self.lengths}
        data = {key: {name: tensor_json(t) for name, t in named.items()} for key, named in tensors.items() if named}
        return {"model": self.spec, **data, **run}

    def run(self, optimizer, batch):
        start, losses = snapshot(self.network), []
        stepper = make_optimizer(optimizer, self.network.parameters())
        for _ in range(3):
            losses.append(0)
            for rows in torch.arange(self.rows).split(batch):
                stepper.zero_grad()
                loss = sum(self.loss_of(i) for i in rows) / len(rows)
                loss.backward()
                stepper.step()
                losses[-1] += loss.item() * len(rows) / self.rows
        fit = {"optimizer": optimizer, "batchSize": batch, "epochs": 3, "shuffle": False}
        expected = {"loss": losses, "weights": snapshot(self.network)}
        return self.finish({"fit": fit, "weights": start, "expected": expected})

    def private_run(self):
        return self.finish(
            private_cases.train(self.network.weights, self.loss_of, lambda: 0, torch.ones(self.rows), SGD)
        )


def reading(source, spec, **options):
    return {**spec, "from": source, **options}


# fmt: off
def towers():
    return Problem({
        "inputs": {"user": [1], "item": [1], "other": [1]},
        "layers": [
            reading("user", layer("embedding", "u", vocabulary=9, units=5)),
            reading("item", layer("embedding", "i", vocabulary=17, units=5)),
            reading("other", layer("embedding", "o", vocabulary=17, units=5), shares="i"),
            reading(["u", "i"], layer("multiply", "match")), reading(["match", "o"], layer("concat")),
            layer("flatten", "h"), dense("stars", 1), reading("h", dense("shelf", 3))],
        "outputs": {"stars": {"loss": "mse"}, "shelf": {"loss": "crossEntropy", "weight": 0.3}},
    }, 11, ids={"user": 9, "item": 17, "other": 17})


def twins():
    def tower(side, **shared):
        parts = [conv("conv1d", "c", 4, 2, activation="tanh"), layer("layerNorm", "n"), layer("lstm", "r", units=3)]
        if shared:
            parts = [{**part, "name": part["name"] + "2", "shares": part["name"]} for part in parts]
        return [reading(side, parts[0]), *parts[1:]]

    return Problem({
        "inputs": {"left": [5, 2], "right": [4, 2]},
        "layers": [
            *tower("left"), *tower("right", shared=True), reading(["r", "r2"], layer("multiply", "both")),
            reading(["r", "r2", "both"], layer("add")), dense("same", 1)],
        "outputs": {"same": {"loss": "binaryCrossEntropy"}},
    }, 11)


def tagger():
    return Problem({
        "inputs": {"words": [7]},
        "layers": [
            layer("embedding", "e", vocabulary=8, units=6), layer("positionEmbedding", "p"),
            layer("selfAttention", "a", heads=2), layer("layerNorm", "n"),
            layer("gru", "back", units=5, reverse=True, sequence=True), dense("tags", 4),
            reading("n", layer("gru", "first", units=3, reverse=True)), dense("topic", 3)],
        "outputs": {"tags": {"loss": "crossEntropy"}, "topic": {"loss": "crossEntropy", "weight": 0.5}},
    }, 11, ids={"words": 8}, ragged=["words"])


def signals():
    return Problem({
        "inputs": {"wave": [11, 2], "notes": [6, 3]},
        "layers": [
            reading("wave", conv("conv1d", "c", 4, 3, padding="same", stride=2, activation="tanh")),
            layer("avgPool1d", "pool", size=2, padding="same"),
            reading("notes", layer("lstm", "r", units=5, sequence=True)),
            reading(["pool", "r"], layer("crossAttention", "a", heads=2)), {**MEAN, "name": "mean"},
            reading("c", layer("globalMaxPool", "most")), reading(["mean", "most"], layer("concat")), FLATTEN,
            dense("level", 2)],
        "outputs": {"level": {"loss": "huber"}},
    }, 11, ragged=["wave", "notes"])


RUNS = {
    "two-towers": towers().run(ADAM, 4),
    "shared-twins": twins().run(MOMENTUM, 4),
    "ragged-attention-reversed-gru": tagger().run(MOMENTUM, 4),
    "ragged-convolution-cross-attention": signals().run(MOMENTUM, 4),
    "private-two-towers": towers().private_run(),
    "private-shared-twins": twins().private_run(),
    "private-ragged-attention-reversed-gru": tagger().private_run(),
    "private-ragged-convolution-cross-attention": signals().private_run(),
}
# fmt: on
