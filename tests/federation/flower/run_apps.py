"""Runs the package's ServerApp and ClientApp in one process, with no SuperLink and none of its waits.

It reads a list of runs, each {nodes: [node config], config}, and prints for each {error, replies}.
"""

import json
import sys
import tomllib
from pathlib import Path

from flwr.app import Context, RecordDict
from flwr.supercore.task_identity import TaskIdentity

from homegrad_flower import HomegradError, client_app, federation, server_app

PROJECT = tomllib.loads((Path(client_app.__file__).parents[1] / "pyproject.toml").read_text())
federation.POLL_SECONDS = 0


class Grid:
    def __init__(self, run_id, nodes):
        self.run_id, self.nodes, self.replies = run_id, dict(enumerate(nodes, 2)), {}

    def get_node_ids(self):
        return list(self.nodes)

    def push_messages(self, messages):
        ids = []
        for message in messages:
            ids.append(str(len(self.replies)))
            message.metadata.__dict__["_message_id"] = ids[-1]
            node = message.metadata.dst_node_id
            self.replies[ids[-1]] = client_app.app(
                message, Context(self.run_id, node, self.nodes[node], RecordDict(), {})
            )
        return ids

    def pull_messages(self, ids):
        return [self.replies[each] for each in ids]

    def send_and_receive(self, messages, timeout):
        return self.pull_messages(self.push_messages(messages))


def describe(reply):
    about = {"type": reply.metadata.message_type, "site": reply.metadata.src_node_id - 2}
    if reply.has_error():
        return about | {"error": reply.error.reason}
    metrics = reply.content.metric_records.get("metrics", {})
    return about | {"metrics": {name: value if value == value else None for name, value in metrics.items()}}


def run(run_id, nodes, config):
    TaskIdentity.run_id, TaskIdentity.node_id, TaskIdentity.task_id = run_id, 1, 1
    grid, error = Grid(run_id, nodes), None
    config = PROJECT["tool"]["flwr"]["app"]["config"] | {"sites": len(nodes)} | config
    try:
        server_app.app(grid, Context(run_id, 1, {}, RecordDict(), config))
    except HomegradError as raised:
        error = str(raised)
    return {"error": error, "replies": [describe(reply) for reply in grid.replies.values()]}


json.dump([run(run_id, **each) for run_id, each in enumerate(json.load(sys.stdin), 1)], sys.stdout)
