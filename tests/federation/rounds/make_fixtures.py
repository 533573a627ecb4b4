"""Writes flower.json: what Flower's own strategies make of some updates, over several rounds.

pip install flwr && FLWR_TELEMETRY_ENABLED=0 python tests/federation/rounds/make_fixtures.py
"""

import json
from pathlib import Path

import flwr
import numpy as np
from flwr.app import Array, ArrayRecord, ConfigRecord, Message, Metadata, MetricRecord, RecordDict
from flwr.serverapp.strategy import FedAdam, FedAvg, FedProx, FedTrimmedAvg

SIZE = 9
# With no nodes to sample, configure_train only notes the round's weights, and needs no grid.
NO_NODES = {"fraction_train": 0.0}
CASES = [
    ({"type": "fedAvg"}, FedAvg(**NO_NODES)),
    ({"type": "fedProx", "mu": 0.1}, FedProx(proximal_mu=0.1, **NO_NODES)),
    ({"type": "fedAdam", "learningRate": 0.1}, FedAdam(eta=0.1, **NO_NODES)),
    (
        {"type": "fedAdam", "learningRate": 0.02, "beta1": 0.5, "beta2": 0.8, "epsilon": 1e-6},
        FedAdam(eta=0.02, beta_1=0.5, beta_2=0.8, tau=1e-6, **NO_NODES),
    ),
    ({"type": "trimmedMean"}, FedTrimmedAvg(**NO_NODES)),
    ({"type": "trimmedMean", "trim": 0.45}, FedTrimmedAvg(beta=0.45, **NO_NODES)),
]


def reply(node, weights, examples):
    content = RecordDict(
        {"arrays": ArrayRecord({"w": Array(weights)}), "metrics": MetricRecord({"num-examples": examples})}
    )
    metadata = Metadata(1, str(node), node, 0, "request", "", 0.0, 3600.0, "train")
    return Message(content=content, metadata=metadata)


def run(strategy, start, rounds):
    """How far the weights have moved from the start, after each round."""
    arrays = ArrayRecord({"w": Array(start)})
    moved = []
    for number, updates in enumerate(rounds, 1):
        strategy.configure_train(number, arrays, ConfigRecord(), None)
        weights = arrays["w"].numpy().astype(np.float32)
        replies = [reply(i + 1, weights + np.float32(u["change"]), u["examples"]) for i, u in enumerate(updates)]
        arrays, _ = strategy.aggregate_train(number, replies)
        moved.append([round(float(value), 8) for value in arrays["w"].numpy() - start])
    return moved


def main():
    random = np.random.default_rng(1)
    start = random.normal(0, 0.3, SIZE).astype(np.float32)
    rounds = [
        [
            {"examples": int(random.integers(1, 1000)), "change": random.normal(0.02, 0.1, SIZE).round(4).tolist()}
            for _ in range(clients)
        ]
        for clients in (7, 5, 10, 4, 6)
    ]
    cases = [{"strategy": ours, "moved": run(theirs, start, rounds)} for ours, theirs in CASES]
    fixture = {"flwr": flwr.__version__, "rounds": rounds, "cases": cases}
    Path(__file__).with_name("flower.json").write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
