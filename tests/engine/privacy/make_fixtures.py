"""Writes opacus.json: the epsilons of Opacus's RDP accountant, alone and composed, and its choices of noise."""

import itertools
import json
import warnings
from pathlib import Path

import opacus
from opacus.accountants import RDPAccountant
from opacus.accountants.utils import get_noise_multiplier

warnings.simplefilter("ignore")


def epsilon(history, delta):
    accountant = RDPAccountant()
    accountant.history = [(noise, rate, steps) for rate, noise, steps in history]
    return float(f"{accountant.get_epsilon(delta):.9g}")


rates, noises = (1e-5, 256 / 60000, 0.04, 0.5, 0.99, 1), (0.05, 0.3, 0.7, 1.1, 4, 50)
lengths = ((1, 1e-5), (2250, 1e-5), (1_000_000, 1e-8))
alone = [[q, s, n, d, epsilon([(q, s, n)], d)] for q, s, (n, d) in itertools.product(rates, noises, lengths)]
history = [(1, 20, 2), (0.01, 1.2, 700), (0.05, 2.5, 300)]
chosen = [
    [q, n, e, get_noise_multiplier(target_epsilon=e, target_delta=1e-5, sample_rate=q, steps=n, epsilon_tolerance=1e-4)]
    for q, n, e in ((256 / 60000, 14063, 3), (0.1, 200, 1), (1, 1, 8))
]
composed = {"history": history, "epsilon": epsilon(history, 1e-5)}
fixture = {"opacus": opacus.__version__, "alone": alone, "composed": composed, "chosen": chosen}
Path(__file__).with_name("opacus.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
