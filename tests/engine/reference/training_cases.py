"""The runs that test losses and optimisers."""

from harness import ADAM, ADAMW, MOMENTUM, NESTEROV, SGD, TUNED_ADAM, dense, mlp, run

DEEP = [{"type": "flatten"}, dense("a", 11, "gelu", bias=False), dense("b", 1, "tanh"), dense("c", 5)]
GRID = [dense("a", 15, "tanh"), {"type": "reshape", "shape": [3, 5]}]

RMSPROP = {"type": "rmsprop"}
TUNED_RMSPROP = {**RMSPROP, "learningRate": 0.003, "alpha": 0.8, "epsilon": 0.01, "momentum": 0.7, "weightDecay": 0.1}
HUBER = {"type": "huber", "delta": 0.6}
SMOOTH = {"type": "crossEntropy", "labelSmoothing": 0.2}
SMOOTH_BINARY = {"type": "binaryCrossEntropy", "labelSmoothing": 0.3}
HALVE = {"type": "step", "every": 2, "factor": 0.5}
COSINE = {"schedule": {"type": "cosine"}, "warmupSteps": 4}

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
    "mae-rmsprop": run([5], mlp(7, "tanh", 3), "mae", RMSPROP, 17, 5),
    "huber-tuned-rmsprop-grid": run([3], GRID, HUBER, TUNED_RMSPROP, 11, 3, weighted=True),
    "smoothed-labels-cosine": run([6], mlp(5, "tanh", 7), SMOOTH, MOMENTUM, 23, 6, weighted=True, **COSINE),
    "smoothed-binary-step-schedule": run([3], GRID, SMOOTH_BINARY, ADAM, 10, 7, schedule=HALVE),
    "labels-by-position": run([2], GRID, SMOOTH, SGD, 13, 5),
    "labels-by-position-weighted": run([2], GRID, "crossEntropy", SGD, 13, 5, 1, True, classWeights=[0, 1, 2, 1, 3]),
}
