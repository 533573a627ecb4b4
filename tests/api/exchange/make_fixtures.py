"""Writes fixtures/: state dicts as PyTorch saves them, and cases.json with each one's spec, input and output.

Run `python make_fixtures.py` with torch and safetensors installed. Inputs and outputs are stored channels last.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn

FOLDER = Path(__file__).parent / "fixtures"
CASES = {}
GRAPH_CASES = {}


class Net(nn.Module):
    def __init__(self, run, **parts):
        super().__init__()
        self.run = run
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, x):
        return self.run(self, x)


def layer(kind, name=None, **options):
    return {"type": kind, **({"name": name} if name else {}), **options}


def shake_and_save(name, model, dtype=torch.float32):
    for key, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.rand_like(tensor) + 0.5 if key.endswith("var") else torch.randn_like(tensor) * 0.4)
    # A module that has two names is saved under both, as copies.
    tensors = {key: tensor.clone() for key, tensor in model.to(dtype).state_dict().items()}
    save_file(tensors, FOLDER / f"{name}.safetensors")


def plain(tensor):
    return {"shape": list(tensor.shape), "data": [float(f"{value:.8g}") for value in tensor.flatten().tolist()]}


def case(name, model, x, layers, options=None, dtype=torch.float32, maps_in=False, maps_out=False):
    """`x` is channels last. `maps_in` and `maps_out` say where the PyTorch model has channels first."""
    shake_and_save(name, model, dtype)
    given = x.double() if x.is_floating_point() else x
    y = model.double().eval()(given.movedim(-1, 1) if maps_in else given)
    y = y.movedim(1, -1) if maps_out else y
    CASES[name] = {
        "spec": {"input": list(x.shape[1:]), "layers": layers, "loss": "mse"},
        "options": options or {},
        "x": {"shape": list(x.shape), "data": x.flatten().tolist()},
        "y": plain(y),
    }


def graph_case(name, model, x, layers):
    """The model takes and gives tensors by name."""
    shake_and_save(name, model)
    y = model.double().eval()({key: tensor.double() for key, tensor in x.items()})
    inputs = {key: list(tensor.shape[1:]) for key, tensor in x.items()}
    GRAPH_CASES[name] = {
        "spec": {"inputs": inputs, "layers": layers, "outputs": {key: {"loss": "mse"} for key in y}},
        "x": {key: plain(tensor) for key, tensor in x.items()},
        "y": {key: plain(tensor) for key, tensor in y.items()},
    }


def draw(*shape):
    return torch.round(torch.randn(2, *shape) * 16) / 16


def dense_cases():
    for name, dtype in [("f16", torch.float16), ("bf16", torch.bfloat16), ("f64", torch.float64)]:
        case(name, nn.Linear(3, 2), draw(3), [layer("dense", units=2)], dtype=dtype)
    # Module 10 sorts before module 2 in the file.
    deep = nn.Sequential(*[part for _ in range(6) for part in (nn.Linear(3, 3), nn.Tanh())])
    case("sequential", deep, draw(3), [layer("dense", units=3, activation="tanh")] * 6)


def convolution_cases():
    cnn = nn.Sequential(
        nn.Conv2d(2, 4, (3, 2), padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.Conv2d(4, 6, 2, groups=2, bias=False),
        nn.Conv2d(6, 6, 3, padding=1, groups=6), nn.MaxPool2d(2), nn.Flatten(), nn.Dropout(), nn.BatchNorm1d(36),
        nn.Linear(36, 3),
    )  # fmt: skip
    layers = [
        layer("conv2d", filters=4, kernel=[3, 2], padding=1),
        layer("batchNorm", activation="relu"),
        layer("conv2d", filters=6, kernel=2, groups=2, bias=False),
        layer("conv2d", filters=6, kernel=3, padding=1, groups=6),
        layer("maxPool2d", size=2),
        layer("flatten"),
        layer("dropout", rate=0.5),
        layer("batchNorm"),
        layer("dense", units=3),
    ]
    case("cnn", cnn, draw(5, 6, 2), layers, maps_in=True)

    pixels = [layer("flatten"), layer("dense", units=2)]
    case("flat-image", nn.Sequential(nn.Flatten(), nn.Linear(12, 2)), draw(2, 3, 2), pixels, maps_in=True)
    options = {"channelsFirst": {"flatten1": False}}
    case("flat-channels-last", nn.Sequential(nn.Flatten(), nn.Linear(12, 2)), draw(2, 3, 2), pixels, options)

    series = Net(
        lambda m, x: m.out(torch.cat([m.up(m.a(x)).flatten(1), m.b(x).flatten(1)], 1)),
        a=nn.Conv1d(2, 4, 2, dilation=2), up=nn.ConvTranspose1d(4, 2, 3, stride=2),
        b=nn.Conv1d(2, 3, 3), out=nn.Linear(23, 2),
    )  # fmt: skip
    branches = [
        [
            layer("conv1d", filters=4, kernel=2, dilation=2),
            layer("convTranspose1d", filters=2, kernel=3, stride=2),
            layer("flatten"),
        ],
        [layer("conv1d", filters=3, kernel=3), layer("flatten")],
    ]
    case("conv1d", series, draw(5, 2), [layer("parallel", branches=branches), layer("dense", units=2)], maps_in=True)

    decoder = nn.Sequential(
        nn.Linear(3, 24), nn.LayerNorm(24), nn.Unflatten(1, (4, 2, 3)), nn.ReLU(),
        nn.ConvTranspose2d(4, 6, (3, 2), stride=2, padding=1, output_padding=1, groups=2),
    )  # fmt: skip
    layers = [
        layer("dense", units=24),
        layer("layerNorm"),
        layer("reshape", shape=[2, 3, 4], activation="relu"),
        layer("convTranspose2d", filters=6, kernel=[3, 2], stride=2, padding=1, outputPadding=1, groups=2),
    ]
    case("decoder", decoder, draw(3), layers, maps_out=True)


def resnet_case():
    def block(inputs, outputs, stride):
        parts = {"conv1": nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), "bn1": nn.BatchNorm2d(outputs)}
        parts |= {"conv2": nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), "bn2": nn.BatchNorm2d(outputs)}
        down = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)] if stride > 1 else []

        def run(m, x):
            return (m.bn2(m.conv2(m.bn1(m.conv1(x)).relu())) + m.downsample(x)).relu()

        return Net(run, **parts, downsample=nn.Sequential(*down))

    def ours(name, filters, stride):
        def conv(part, **more):
            return layer("conv2d", f"{name}.{part}", filters=filters, bias=False, **more)

        body = [conv("conv1", kernel=3, stride=stride, padding=1), layer("batchNorm", f"{name}.bn1", activation="relu")]
        body += [conv("conv2", kernel=3, padding=1), layer("batchNorm", f"{name}.bn2")]
        down = [conv("downsample.0", kernel=1, stride=stride), layer("batchNorm", f"{name}.downsample.1")]
        return layer("residual", layers=body, shortcut=down if stride > 1 else [], activation="relu")

    # The head is in the file and takes no part, as when a backbone is reused.
    model = Net(
        lambda m, x: m.layer1(x).mean((2, 3)), layer1=nn.Sequential(block(2, 3, 2), block(3, 3, 1)), fc=nn.Linear(3, 5)
    )
    layers = [ours("layer1.0", 3, 2), ours("layer1.1", 3, 1), layer("globalAvgPool")]
    case("resnet", model, draw(4, 4, 2), layers, {"ignoreUnused": True}, maps_in=True)


def sequence_cases():
    for kind, module in [("gru", nn.GRU), ("lstm", nn.LSTM)]:
        model = Net(
            lambda m, x: m.out(m.rnn(x)[0].flatten(1)),
            rnn=module(4, 2, num_layers=2, bidirectional=True, batch_first=True), out=nn.Linear(12, 2),
        )  # fmt: skip
        both = layer("parallel", branches=[[layer(kind, units=2, sequence=True, reverse=way)] for way in (False, True)])
        case(kind, model, draw(3, 4), [both, both, layer("flatten"), layer("dense", units=2)])

    model = Net(
        lambda m, x: m.encoder(m.tokens(x) + m.pos_embed),
        tokens=nn.Embedding(5, 4), pos_embed=nn.Parameter(torch.zeros(1, 3, 4)),
        encoder=nn.TransformerEncoderLayer(4, 2, 6, batch_first=True),
    )  # fmt: skip
    layers = [
        layer("embedding", "tokens", vocabulary=5, units=4),
        layer("positionEmbedding", "positions"),
        layer("residual", layers=[layer("selfAttention", "attention", heads=2)]),
        layer("layerNorm"),
        layer("residual", layers=[layer("dense", units=6, activation="relu"), layer("dense", units=4)]),
        layer("layerNorm"),
    ]
    names = {"positions": "pos_embed", "attention": "encoder.self_attn"}
    case("transformer", Net(lambda m, x: m.module(x), module=model), torch.randint(5, (2, 3)), layers, {"names": names})


def graph_cases():
    def twins(m, x):
        left, right = (m.conv(x[side].movedim(-1, 1)).relu().flatten(1) for side in ("left", "right"))
        same = m.same(m.project(left) * m.again(right))
        return {"same": same, "kind": m.kind(torch.cat([x["extra"], left + right], 1))}

    project = nn.Linear(18, 4)
    model = Net(
        twins, conv=nn.Conv2d(2, 3, 2), project=project, again=project, same=nn.Linear(4, 1), kind=nn.Linear(20, 2)
    )
    layers = [
        # The file has this module under the name of the layer that shares it.
        layer("conv2d", "first", filters=3, kernel=2, activation="relu", **{"from": "left"}),
        layer("flatten", "a"),
        layer("conv2d", "conv", filters=3, kernel=2, activation="relu", shares="first", **{"from": "right"}),
        layer("flatten", "b"),
        layer("dense", "project", units=4, **{"from": "a"}),
        layer("dense", "again", units=4, shares="project", **{"from": "b"}),
        layer("multiply", **{"from": ["project", "again"]}),
        layer("dense", "same", units=1),
        layer("add", "sum", **{"from": ["a", "b"]}),
        layer("concat", **{"from": ["extra", "sum"]}),
        layer("dense", "kind", units=2),
    ]
    graph_case("twins", model, {"left": draw(3, 4, 2), "right": draw(3, 4, 2), "extra": draw(2)}, layers)

    def attend(m, x):
        first = m.packed(x["words"], x["memory"], x["memory"])[0]
        return {"out": m.apart(first, x["sound"], x["sound"])[0]}

    # With one width for all, PyTorch packs the three projections in one tensor.
    packed = nn.MultiheadAttention(4, 2, batch_first=True)
    model = Net(attend, packed=packed, apart=nn.MultiheadAttention(4, 2, kdim=3, vdim=3, batch_first=True))
    layers = [
        layer("crossAttention", "first", heads=2, **{"from": ["words", "memory"]}),
        layer("crossAttention", "out", heads=2, **{"from": ["first", "sound"]}),
    ]
    graph_case("cross-attention", model, {"words": draw(2, 4), "memory": draw(3, 4), "sound": draw(5, 3)}, layers)


if __name__ == "__main__":
    torch.manual_seed(1)
    FOLDER.mkdir(exist_ok=True)
    with torch.no_grad():
        dense_cases()
        convolution_cases()
        resnet_case()
        sequence_cases()
        graph_cases()
    for file, cases in [("cases.json", CASES), ("graph-cases.json", GRAPH_CASES)]:
        (FOLDER / file).write_text(json.dumps(cases, separators=(",", ":")) + "\n")
