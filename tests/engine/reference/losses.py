"""Writes losses.json: the loss of one dense layer and its gradients, for each way of giving targets and weights.

Usage: python tests/engine/reference/losses.py, with PyTorch installed.
"""

import json
from pathlib import Path

import torch
import torch.nn.functional as F

from harness import tensor_json
from torch_layers import draw

ROWS, STEPS, FEATURES, UNITS = 6, 4, 2, 3
torch.manual_seed(0)


def case(loss, y, measure, *, sequence=False, class_weights=None, **data):
    """`measure(z, rows)` is PyTorch's loss for the outputs of some rows."""
    x = draw((ROWS, STEPS, FEATURES) if sequence else (ROWS, FEATURES)).requires_grad_()
    weight, bias = draw((FEATURES, UNITS)).requires_grad_(), draw((UNITS,)).requires_grad_()
    z = x @ weight + bias
    total = measure(z, slice(None))
    total.backward()
    # Where PyTorch divides nothing by nothing, homegrad gives 0.
    alone = torch.stack([measure(z[i : i + 1], slice(i, i + 1)) for i in range(ROWS)]).nan_to_num()
    return {
        "model": {"input": list(x.shape[1:]), "layers": [{"type": "dense", "name": "d", "units": UNITS}], "loss": loss},
        "weights": {"d.weight": tensor_json(weight), "d.bias": tensor_json(bias)},
        "data": {name: tensor_json(tensor) for name, tensor in {"x": x, "y": y, **data}.items()},
        **({"classWeights": class_weights} if class_weights else {}),
        "expected": {
            "loss": total.item(),
            "perExample": tensor_json(alone),
            "gradients": {"d.weight": tensor_json(weight.grad), "d.bias": tensor_json(bias.grad)},
            "inputGradients": tensor_json(x.grad),
        },
    }


def entropy(y, **options):
    targets = y.movedim(-1, 1) if y.is_floating_point() else y
    return lambda z, rows: F.cross_entropy(z.movedim(-1, 1), targets[rows], **options)


def each_alone(measure):
    """The mean over sequences of each one's loss without its padding."""
    return lambda z, rows: torch.stack(
        [measure(z[i, :n], row, n) for i, (row, n) in enumerate(zip(range(ROWS)[rows], LENGTHS[rows], strict=True))]
    ).mean()


def weighted(each, weights):
    return (each * weights).sum() / weights.expand_as(each).sum()


LENGTHS = torch.tensor([1, 4, 2, 3, 4, 2])
soft, soft_steps = draw((ROWS, UNITS)).softmax(-1), draw((ROWS, STEPS, UNITS)).softmax(-1)
labels, tags = torch.randint(UNITS, (ROWS,)), torch.randint(UNITS, (ROWS, STEPS))
some_labels = torch.tensor([0, -100, 2, 1, -100, 2])
some_tags = tags.masked_fill(torch.rand(tags.shape) < 0.3, -100)
flags = torch.randint(3, (ROWS, UNITS)).double() - 1
values, signal = draw((ROWS, UNITS)), draw((ROWS, STEPS, UNITS))
advantages, actions, step_weights = draw((ROWS,)), F.one_hot(labels, UNITS).double(), draw((ROWS, STEPS)).abs()
CLASS_WEIGHTS = [0.5, 2, 1]
IGNORING = {"type": "crossEntropy", "ignore": -100}

# fmt: off
CASES = {
    "soft labels": case("crossEntropy", soft, entropy(soft)),
    "smoothed soft labels for each step": case(
        {"type": "crossEntropy", "labelSmoothing": 0.1}, soft_steps, entropy(soft_steps, label_smoothing=0.1),
        sequence=True),
    "an ignored label": case(IGNORING, some_labels, entropy(some_labels)),
    "ignored steps with class weights": case(
        IGNORING, some_tags, entropy(some_tags, weight=torch.tensor(CLASS_WEIGHTS).double()),
        sequence=True, class_weights=CLASS_WEIGHTS),
    "an ignored class": case({**IGNORING, "ignore": 0}, tags, entropy(tags, ignore_index=0), sequence=True),
    "missing binary labels": case(
        {"type": "binaryCrossEntropy", "ignore": -1}, flags,
        lambda z, rows: F.binary_cross_entropy_with_logits(z[flags[rows] >= 0], flags[rows][flags[rows] >= 0])),
    "a policy gradient": case(
        {"type": "crossEntropy", "normalize": False}, labels,
        lambda z, rows: -(torch.distributions.Categorical(logits=z).log_prob(labels[rows]) * advantages[rows]).mean(),
        sampleWeights=advantages),
    "a mask of chosen actions": case(
        "huber", values,
        lambda z, rows: F.huber_loss(z.gather(1, labels[rows, None]), values[rows].gather(1, labels[rows, None])),
        sampleWeights=actions),
    "a weight for each step": case(
        "mse", signal, lambda z, rows: weighted((z - signal[rows]) ** 2, step_weights[rows, :, None]),
        sequence=True, sampleWeights=step_weights),
    "padded values": case(
        "mae", signal, each_alone(lambda z, row, n: F.l1_loss(z, signal[row, :n])), sequence=True, lengths=LENGTHS),
    "padded soft labels": case(
        "crossEntropy", soft_steps, each_alone(lambda z, row, n: F.cross_entropy(z, soft_steps[row, :n])),
        sequence=True, lengths=LENGTHS),
    "padded labels that weigh as much as they are long": case(
        "crossEntropy", tags, entropy(tags.masked_fill(torch.arange(STEPS) >= LENGTHS[:, None], -100)),
        sequence=True, lengths=LENGTHS, sampleWeights=LENGTHS),
}
# fmt: on

if __name__ == "__main__":
    Path(__file__).with_suffix(".json").write_text(json.dumps(CASES, separators=(",", ":")) + "\n")
