"""Writes metrics.json: outputs and targets, with the figures that scikit-learn gives for them.

Usage: python tests/engine/reference/metrics.py, with scikit-learn installed.

Each case's `x` is what a network would give, so a model that passes its input on can be evaluated against `expected`.
The values are coarse, so that scores tie.
"""

import json
import warnings
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax
from sklearn import metrics

warnings.simplefilter("ignore")
random = np.random.default_rng(0)


def coarse(*shape):
    return np.round(random.normal(size=shape) * 2) / 2


def figures(actual, predicted, average, **options):
    values = metrics.precision_recall_fscore_support(actual, predicted, average=average, zero_division=0, **options)
    return dict(zip(["precision", "recall", "f1", "support"], values if average is None else values[:3], strict=False))


def table(actual, predicted, aucs, **options):
    columns = {**figures(actual, predicted, None, **options), "auc": aucs}
    return [{name: float(column[i]) for name, column in columns.items()} for i in range(len(aucs))]


def classes(shape, used):
    """Only the first `used` classes occur, and the last class is never predicted either."""
    y = random.integers(used, size=shape[:-1])
    x = random.normal(size=shape).round(3) + np.eye(shape[-1])[y]
    x[..., -1] -= 20 * (used < shape[-1])
    x[1::5] = x[0]
    actual, chances = y.ravel(), softmax(x, -1).reshape(-1, shape[-1])
    predicted, labels = chances.argmax(1), range(shape[-1])
    aucs = [metrics.roc_auc_score(actual == c, chances[:, c]) for c in labels]
    expected = {
        **figures(actual, predicted, "macro"),
        "accuracy": metrics.accuracy_score(actual, predicted),
        "auc": np.nanmean(aucs),
        "classes": table(actual, predicted, aucs, labels=labels),
        "confusion": metrics.confusion_matrix(actual, predicted, labels=labels).tolist(),
    }
    return "crossEntropy", x, y, expected


def binary(rows, outputs):
    y = random.integers(2, size=(rows, outputs))
    x = coarse(rows, outputs) + y - 0.5
    actual, chances = y.squeeze(), expit(x).squeeze()
    predicted = (chances > 0.5).astype(int)
    aucs = metrics.roc_auc_score(actual, chances, average=None)
    expected = {
        **figures(actual, predicted, "binary" if outputs == 1 else "macro"),
        "accuracy": metrics.accuracy_score(actual.ravel(), predicted.ravel()),
        "auc": metrics.roc_auc_score(actual, chances),
        "classes": table(actual, predicted, [aucs, aucs] if outputs == 1 else aucs),
    }
    if outputs == 1:
        expected["confusion"] = metrics.confusion_matrix(actual, predicted).tolist()
    return "binaryCrossEntropy", x, y, expected


def regression(rows):
    """The second output's target is constant and missed, and the third's is constant and hit."""
    y = coarse(rows, 4) + 1000
    y[:, 1:3] = 2
    x = y + coarse(rows, 4) * [0.5, 1, 0, 2]
    return "mse", x, y, {"mae": metrics.mean_absolute_error(y, x), "r2": metrics.r2_score(y, x)}


CASES = {
    "three classes": classes((37, 3), 3),
    "classes that never occur": classes((21, 5), 3),
    "a label for each position": classes((7, 3, 4), 4),
    "one binary output": binary(41, 1),
    "several binary labels": binary(19, 3),
    "a regression": regression(18),
}


def tensor(array):
    return {"shape": list(array.shape), "data": array.round(3).ravel().tolist()}


if __name__ == "__main__":
    cases = {
        name: {"loss": loss, "x": tensor(x), "y": tensor(y), "expected": e} for name, (loss, x, y, e) in CASES.items()
    }
    text = json.dumps(cases, separators=(",", ":")).replace("NaN", "null")
    (Path(__file__).parent / "metrics.json").write_text(text + "\n")
