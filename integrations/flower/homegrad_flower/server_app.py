"""A ServerApp that runs one of Flower's strategies, as the run's config says. pyproject.toml has the defaults."""

import inspect
import json
from logging import INFO
from pathlib import Path

from flwr.app import ArrayRecord, Context, UserConfig
from flwr.common import log
from flwr.serverapp import Grid, ServerApp
from flwr.serverapp import strategy as strategies

from .errors import HomegradError
from .federation import agree, finish

app = ServerApp()


def _count(config: UserConfig, name: str) -> int:
    value = config[name]
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise HomegradError(f"{name} must be a whole number from 1, but is {value!r}")
    return value


def _make_strategy(config: UserConfig) -> strategies.FedAvg:
    # The others wrap a strategy, or train trees.
    kinds: dict[str, type[strategies.FedAvg]] = {
        name: kind
        for name, kind in inspect.getmembers(strategies, inspect.isclass)
        if issubclass(kind, strategies.FedAvg) and "Xgb" not in name
    }
    name = str(config["strategy"])
    if name not in kinds:
        raise HomegradError(f"strategy must be one of {', '.join(kinds)}, but is {name!r}")
    # Flower waits without end for these many. `agree` has waited for the sites, and one that drops must stop no round.
    least = dict.fromkeys(("min_train_nodes", "min_evaluate_nodes", "min_available_nodes"), 1)
    try:
        return kinds[name](**(least | json.loads(str(config["strategy-options"]))))
    except (TypeError, ValueError) as error:
        raise HomegradError(f"strategy-options must be a JSON object of {name}'s arguments: {error}") from None


@app.main()
def main(grid: Grid, context: Context) -> None:
    """Agrees on the plan, runs the rounds, and hands out the result."""
    config = context.run_config
    strategy, rounds, timeout = _make_strategy(config), _count(config, "rounds"), _count(config, "timeout")
    path = Path(str(config["model-path"])).expanduser().absolute()
    if not path.parent.is_dir() or path.is_dir():
        raise HomegradError(f"model-path must name a file in a folder on the SuperLink's machine, but is {path}")

    plan, initial = agree(grid, _count(config, "sites"), timeout)
    if plan.private:
        strategy.fraction_evaluate = 0.0

    def keep(_round: int, arrays: ArrayRecord) -> None:
        if arrays is not initial:
            plan.save(arrays, path)

    result = strategy.start(grid, initial, rounds, timeout, plan.config(), plan.config(), evaluate_fn=keep)
    if not result.arrays:
        raise HomegradError("no site completed a round, so there is no model; the replies above say why")
    log(INFO, "The model is in %s", path)
    log(INFO, "%d sites have the final model", len(finish(grid, plan, result.arrays, timeout)))
