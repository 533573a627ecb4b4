"""The two steps around a strategy: the sites agree on a plan before it, and get the final model after it."""

import time
from logging import INFO, WARNING

from flwr.app import ArrayRecord, Message, RecordDict
from flwr.common import log
from flwr.serverapp import Grid

from .errors import HomegradError
from .plan import Plan, difference, plan_in

POLL_SECONDS = 0.5


def _ask_all(grid: Grid, query: str, content: RecordDict, timeout: float) -> tuple[dict[int, RecordDict], list[str]]:
    """The replies by node, and what went wrong at each of the other nodes."""
    nodes = sorted(grid.get_node_ids())
    messages = [Message(content, dst_node_id=node, message_type=f"query.{query}") for node in nodes]
    node_of = dict(zip(grid.push_messages(messages), nodes, strict=True))
    answers: dict[int, RecordDict] = {}
    failures: list[str] = []
    end = time.monotonic() + timeout
    # Flower's own error replies come from the SuperLink, so a reply's sender does not tell whose it is.
    while node_of and time.monotonic() < end:
        time.sleep(POLL_SECONDS)
        for reply in grid.pull_messages(list(node_of)):
            node = node_of.pop(reply.metadata.reply_to_message_id)
            if reply.has_error():
                failures.append(f"node {node}: {reply.error.reason}")
            else:
                answers[node] = reply.content
    return answers, failures + [f"node {node}: no reply in {timeout:g} s" for node in node_of.values()]


def agree(grid: Grid, sites: int = 2, timeout: float = 3600) -> tuple[Plan, ArrayRecord]:
    """Waits for that many SuperNodes, and gives their plan and one site's weights to start from.

    Raises `HomegradError` if fewer sites answer in `timeout` seconds, or if two have different plans.
    """
    end = time.monotonic() + timeout
    log(INFO, "Waiting for %d sites", sites)
    while (connected := len(list(grid.get_node_ids()))) < sites:
        if time.monotonic() > end:
            raise HomegradError(f"{connected} of {sites} SuperNodes connected in {timeout:g} s")
        time.sleep(POLL_SECONDS)

    answers, failures = _ask_all(grid, "plan", RecordDict(), timeout)
    if len(answers) < max(sites, 1):
        raise HomegradError(f"{len(answers)} of {sites} sites gave their plan; {'; '.join(failures)}")
    for failure in failures:
        log(WARNING, "A site gave no plan: %s", failure)

    (first, plan), *others = [(node, plan_in(answers[node].config_records["config"])) for node in sorted(answers)]
    for node, other in others:
        if found := difference(plan, other):
            cure = "start every coordinator from the same task file and release"
            raise HomegradError(f"nodes {first} and {node} have different plans: {found}; {cure}")
    return plan, answers[first].array_records["arrays"]


def finish(grid: Grid, plan: Plan, arrays: ArrayRecord, timeout: float = 3600) -> list[int]:
    """Gives every connected site the final model, which ends its federation. Returns the nodes that took it."""
    answers, failures = _ask_all(grid, "finish", RecordDict({"arrays": arrays, "config": plan.config()}), timeout)
    for failure in failures:
        log(WARNING, "A site did not get the final model: %s", failure)
    return sorted(answers)
