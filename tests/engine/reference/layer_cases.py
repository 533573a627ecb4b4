"""The runs that test layers. Sizes are awkward, last batches are short, and a layer with weights comes first wherever
the gradient of a later layer's input is to be checked. Each run compiles shaders on several back ends: keep them small.
"""

from harness import ADAM, MOMENTUM, SGD, dense, run

FLATTEN = {"type": "flatten"}
MEAN = {"type": "globalAvgPool"}


def layer(kind, name=None, **options):
    return {"type": kind, **({"name": name} if name else {}), **options}


def conv(kind, name, filters, kernel, **options):
    return layer(kind, name, filters=filters, kernel=kernel, **options)


def classify(input_shape, layers, optimizer=MOMENTUM, rows=8, batch=3, **options):
    return run(input_shape, layers, "crossEntropy", optimizer, rows, batch, **options)


def regress(input_shape, layers, optimizer=MOMENTUM, rows=8, batch=3, **options):
    return run(input_shape, layers, "mse", optimizer, rows, batch, **options)


def activations(*names):
    """Side by side, on inputs that are wide enough to pass every kink."""
    branches = [[layer("activation", activation=name)] for name in names]
    layers = [dense("a", 5), layer("parallel", branches=branches), dense("b", 3)]
    return classify([3], layers, {**SGD, "learningRate": 0.01}, rows=13, batch=5, input_scale=5)


# fmt: off
RUNS = {
    "activations": activations("leakyRelu", "silu", "elu", "relu6", "hardSigmoid", "hardSwish"),
    "penalties-frozen": classify([2, 3], [
        dense("a", 5, "tanh", l1=0.02), layer("reshape", shape=[-1]),
        layer("residual", trainable=False, layers=[dense("b", 10, l2=0.5), layer("batchNorm", "n")]),
        dense("c", 3, l1=0.01, l2=0.05)]),
    "batch-norm-last-row-alone": classify([3], [
        dense("a", 5, bias=False), layer("batchNorm", "n", momentum=0.3, epsilon=0.01, activation="tanh"),
        dense("b", 2)], rows=9, batch=4),
    "conv2d-dilated-grouped": regress([7, 6, 1], [
        dense("a", 6), conv("conv2d", "b", 9, [2, 3], groups=3, stride=[2, 1], dilation=[1, 2], padding=[[1, 0], 2]),
        layer("globalMaxPool")]),
    "conv1d-pools": regress([17, 3], [
        conv("conv1d", "a", 5, 3, dilation=2, padding="causal"), layer("maxPool1d", size=3, stride=2, padding="same"),
        conv("conv1d", "b", 10, 2, groups=5), layer("avgPool1d", size=3, padding=1, countPadding=True), FLATTEN]),
    "pools-padded": regress([6, 7, 2], [
        dense("a", 5), layer("maxPool2d", size=[3, 2], stride=[2, 1], padding=1),
        layer("avgPool2d", size=[2, 3], stride=2, padding="same"), FLATTEN]),
    "conv-transpose2d": regress([3, 2, 2], [
        dense("a", 5), conv("convTranspose2d", "b", 3, [3, 4], stride=2, padding="same", activation="tanh"), FLATTEN]),
    "conv-transpose1d": regress([3, 2], [
        conv("convTranspose1d", "a", 6, 3, stride=2, padding="causal"),
        conv("convTranspose1d", "b", 2, 3, stride=3, dilation=2, groups=2, padding=1, outputPadding=2), FLATTEN]),
    "upsample": regress([3, 2, 2], [
        dense("a", 3), layer("upsample2d", size=[2, 3], mode="linear"), layer("reshape", shape=[18, 6]),
        layer("upsample1d", size=2), FLATTEN], rows=5),
    "shortcut-gate": classify([5, 3, 2], [
        layer("residual", activation="tanh", layers=[conv("conv2d", "a", 5, 2, stride=2, padding="same")],
              shortcut=[conv("conv2d", "b", 5, 1, stride=2, bias=False)]),
        layer("parallel", join="product", branches=[[], [MEAN, dense("c", 5, "sigmoid")]]), MEAN]),
    "gru-embedding": classify([4], [
        layer("embedding", "a", vocabulary=7, units=3), layer("gru", "b", units=5)], ADAM),
    "gru-reversed-sequence": regress([3, 2], [
        layer("gru", "a", units=3, sequence=True, reverse=True, bias=False), FLATTEN]),
    "lstm-sequence": regress([4, 2], [dense("a", 3), layer("lstm", "b", units=5, sequence=True, l2=0.01), FLATTEN]),
    "attention-causal": classify([5], [
        layer("embedding", "a", vocabulary=9, units=6), layer("positionEmbedding", "p"),
        layer("selfAttention", "b", heads=2, causal=True), layer("layerNorm", "n", bias=False, epsilon=0.01), MEAN]),
    "attention": regress([3, 5], [layer("selfAttention", "a", heads=1, bias=False), FLATTEN]),
    # Large enough for Winograd's convolution and for blocks of the batch.
    "winograd-sketches": classify([23, 25, 1], [
        conv("conv2d", "a", 16, 3, padding="same", activation="relu"),
        conv("conv2d", "b", 16, 3, padding="same", activation="relu"), layer("batchNorm", "n"),
        layer("avgPool2d", size=11), FLATTEN, dense("c", 3)], {**SGD, "learningRate": 0.005}, rows=11, batch=8,
        epochs=1, sketches=True),
}
# fmt: on
