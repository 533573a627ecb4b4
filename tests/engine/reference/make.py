"""Writes the training runs that every back end must reproduce, as PyTorch computes them in float64.

Usage: python tests/engine/reference/make.py [FOLDER], with PyTorch installed. It writes runs/, private-runs/ and
graph-runs/ in the folder, which by default is this file's.

Each run is one JSON file. `model` and `fit` are the arguments of createModel and fit, `weights` is the start, and `x`
and `y` are the data. `expected` holds each epoch's loss, and the weights and predictions after training.

conv-pool, conv-strided-batch-norm and conv-depthwise-residual came with the design, and are kept as they are.
"""

import json
import sys
from pathlib import Path

import custom_cases
import graph_cases
import layer_cases
import private_cases
import training_cases

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    plain = training_cases.RUNS | layer_cases.RUNS | custom_cases.RUNS
    for part, runs in {"runs": plain, "private-runs": private_cases.RUNS, "graph-runs": graph_cases.RUNS}.items():
        (folder / part).mkdir(parents=True, exist_ok=True)
        for name, content in runs.items():
            (folder / part / f"{name}.json").write_text(json.dumps(content, separators=(",", ":")) + "\n")
