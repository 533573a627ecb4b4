"""The ClientApp: it hands each message to the site's coordinator, and replies with what the participants made.

Flower stops a run whose replies have different keys, so a figure that one site lacks is NaN there.
"""

import hashlib
import math
from collections.abc import Callable
from functools import wraps

from flwr.app import ArrayRecord, ConfigRecord, Context, Error, Message, MetricRecord, RecordDict
from flwr.clientapp import ClientApp
from flwr.common.constant import ErrorCode

from .errors import HomegradError
from .plan import Plan, plan_in, read_model, write_model
from .site import Answer, Site

# Flower's names for what the coordinator takes.
_TRAINING_OPTIONS = {"proximal-mu": "mu", "lr": "learningRate"}

app = ClientApp()


def _replying(handle: Callable[[Message, Site], RecordDict]) -> Callable[[Message, Context], Message]:
    """Turns a site's failure into an error reply, which a strategy leaves out of its round."""

    @wraps(handle)
    def reply(message: Message, context: Context) -> Message:
        try:
            return Message(handle(message, Site(context.node_config)), reply_to=message)
        except HomegradError as error:
            return Message(Error(ErrorCode.CLIENT_APP_RAISED_EXCEPTION, f"homegrad: {error}"), reply_to=message)

    return reply


def _contents(message: Message) -> tuple[ArrayRecord, ConfigRecord]:
    """Whatever keys the strategy has put them under."""
    arrays, configs = list(message.content.array_records.values()), list(message.content.config_records.values())
    if len(arrays) != 1 or len(configs) != 1:
        raise HomegradError(f"expects one ArrayRecord and one ConfigRecord, but got {len(arrays)} and {len(configs)}")
    return arrays[0], configs[0]


def _ask(site: Site, action: str, message: Message, options: dict[str, str]) -> Answer:
    arrays, config = _contents(message)
    plan = plan_in(config)
    request_id = hashlib.sha256(f"{message.metadata.run_id} {message.metadata.message_id}".encode()).hexdigest()
    return site.ask(action, request_id, write_model(plan, arrays), options | {"private": str(plan.private).lower()})


@app.query("plan")
@_replying
def describe(_: Message, site: Site) -> RecordDict:
    """The site's plan, and weights to start from."""
    answer = site.model()
    metadata, arrays = read_model(answer.model)
    return RecordDict({"arrays": arrays, "config": Plan(metadata, answer.private).config()})


@app.train()
@_replying
def train(message: Message, site: Site) -> RecordDict:
    """The participants' aggregate, and the number of examples behind it."""
    given, config = _contents(message)
    options = {ours: str(config[theirs]) for theirs, ours in _TRAINING_OPTIONS.items() if theirs in config}
    answer = _ask(site, "train", message, options)
    _, trained = read_model(answer.model)
    metrics = MetricRecord({"num-examples": answer.examples})
    if not answer.private:
        metrics["train_loss"] = answer.score.get("loss", math.nan)
    # Some strategies, such as QFedAvg, match arrays by position.
    return RecordDict({"arrays": ArrayRecord({name: trained[name] for name in given}), "metrics": metrics})


@app.evaluate()
@_replying
def evaluate(message: Message, site: Site) -> RecordDict:
    """The model's score on the rows that the participants hold out."""
    answer = _ask(site, "evaluate", message, {})
    names = ("loss", "accuracy") if "accuracy" in answer.score else ("loss", "r2", "rmse")
    score = {name: answer.score.get(name, math.nan) for name in names}
    return RecordDict({"metrics": MetricRecord({**score, "num-examples": answer.examples})})


@app.query("finish")
@_replying
def finish(message: Message, site: Site) -> RecordDict:
    """Gives the participants the final model, which ends the site's federation."""
    _ask(site, "finish", message, {})
    return RecordDict()
