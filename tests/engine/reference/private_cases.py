"""DP-SGD with no noise, and with every example in every step, which leaves the clipping. Each example's gradient comes
from a backward pass of its own. The norm to clip at is the median at the start, so about half are clipped.

A step's passes hold 8 examples, so 11 rows take two and 19 take more than its tables have room for.
"""

import torch

import custom_cases
from harness import ADAM, MOMENTUM, SGD, dense, make_optimizer, make_task, mlp, target_weights, tensor_json
from layer_cases import FLATTEN, MEAN, conv, layer
from torch_layers import Network, draw

# The count that is given as public. As the batch size too, it makes the sample rate 1.
EXAMPLES = 4
EPOCHS = 3


def train(weights, loss_of, penalty_of, shares, optimizer, **options):
    """Gives the options of fit, the first weights and what is expected. `loss_of(i)` is example i's weighted loss."""
    parameters = [weight for weight in weights.values() if weight.requires_grad]
    start = {name: tensor_json(value) for name, value in weights.items()}
    stepper, clip_norm, losses = make_optimizer(optimizer, parameters), None, []
    for _ in range(EPOCHS):
        each = [loss_of(i) for i in range(len(shares))]
        gradients = [torch.autograd.grad(loss, parameters) for loss in each]
        norms = torch.stack([torch.cat([part.flatten() for part in own]).norm() for own in gradients])
        clip_norm = clip_norm or float(f"{norms.median():.2g}")
        factors = (clip_norm / (norms + 1e-6)).clamp(max=1)
        for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
            parameter.grad = torch.tensordot(factors, torch.stack(parts), 1) / EXAMPLES
        penalty = penalty_of()
        if torch.is_tensor(penalty):
            penalty.backward()
        if "clipNorm" in options:
            torch.nn.utils.clip_grad_norm_(parameters, options["clipNorm"])
        stepper.step()
        losses.append((sum(each) / shares.sum() + penalty).item())
    privacy = {"noiseMultiplier": 0, "clipNorm": clip_norm, "examples": EXAMPLES}
    return {
        "fit": {"optimizer": optimizer, "batchSize": EXAMPLES, "epochs": EPOCHS, "privacy": privacy, **options},
        "weights": start,
        "expected": {"loss": losses, "weights": {name: tensor_json(value) for name, value in weights.items()}},
    }


def finish(run, model, x, y, predictions):
    run["expected"]["predictions"] = tensor_json(predictions)
    return {"model": model, "x": tensor_json(x), "y": tensor_json(y), **run}


def built_in(input_shape, layers, loss="crossEntropy", optimizer=SGD, rows=11, weighted=False, **options):
    torch.manual_seed(0)
    vocabulary = layers[0].get("vocabulary")
    # Few ids, so that an example has some of them twice.
    x = torch.randint(min(vocabulary, 5), (rows, *input_shape)) if vocabulary else draw((rows, *input_shape))
    network = Network(layers)
    y, measure, predict = make_task(loss, network(x).shape)
    sample_weights = draw((rows,)).add(0.5).relu() if weighted else None
    weights = target_weights(y, options.get("classWeights"), sample_weights)

    def loss_of(i):
        return (measure(network(x[i : i + 1], training=True), y[i : i + 1]) * weights[i]).mean()

    def penalty_of():
        network(x, training=True)
        return network.penalty

    run = train(network.weights, loss_of, penalty_of, weights.reshape(rows, -1).mean(1), optimizer, **options)
    if weighted:
        run["sampleWeights"] = tensor_json(sample_weights)
    return finish(run, {"input": input_shape, "layers": layers, "loss": loss}, x, y, predict(network(x)))


def custom():
    torch.manual_seed(0)
    weights, x, network, model = custom_cases.problem(custom_cases.focal)
    y = torch.randint(4, (len(x),))

    def loss_of(i):
        return custom_cases.focal(network(x[i : i + 1]), y[i : i + 1])

    run = train(weights, loss_of, lambda: 0, torch.ones(len(x)), SGD)
    return finish(run, model, x, y, network(x).softmax(1))


# fmt: off
RUNS = {
    "dense": built_in([13], mlp(7, "relu", 3), optimizer=ADAM, rows=19),
    "dense-weighted-penalties": built_in(
        [2], [dense("a", 15, "tanh", l2=0.05), layer("reshape", shape=[3, 5]), layer("layerNorm", "n")],
        optimizer=MOMENTUM, weighted=True, classWeights=[0, 1, 2, 1, 3], clipNorm=0.5),
    # The first convolution stores each example's gradient. The second has few positions, and does not.
    "conv-pool": built_in([8, 7, 2], [
        conv("conv2d", "a", 6, 3, padding="same", activation="tanh"), layer("maxPool2d", size=2),
        conv("conv2d", "b", 9, [3, 2], activation="relu"), FLATTEN, dense("c", 3)]),
    "conv-groups-transpose": built_in([5, 4], [
        conv("conv1d", "a", 4, 2, groups=4), conv("conv1d", "b", 6, 2, groups=2),
        layer("batchNorm", "n", trainable=False), conv("convTranspose1d", "c", 3, 3, stride=2), FLATTEN], "mse"),
    "embedding-gru": built_in([4], [layer("embedding", "a", vocabulary=7, units=3), layer("gru", "b", units=5)]),
    "embedding-lstm-long": built_in([10], [
        layer("embedding", "a", vocabulary=5, units=3), layer("lstm", "b", units=2, sequence=True), MEAN]),
    "attention": built_in([5], [
        layer("embedding", "a", vocabulary=9, units=6), layer("positionEmbedding", "p"),
        layer("selfAttention", "b", heads=2, causal=True), layer("layerNorm", "n"), MEAN]),
    "custom": custom(),
}
# fmt: on
