// Reading specs: names, shapes, first weights, limits and messages.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "model/spec_edits.h"
#include "train/trainer.h"

namespace hg::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result<ModelGraph> network(std::string_view input, std::string_view layers, std::string_view loss = "mse") {
  return parseModelGraph(json(cat(R"({"input": )", input, R"(, "layers": [)", layers, R"(], "loss": ")", loss, "\"}")));
}

TEST(ModelGraph, NamesWeightsByTypeAndCount) {
  const ModelGraph net = network("[2, 3]", R"({"type": "flatten"}, {"type": "dense", "units": 4, "name": "first"},
                                           {"type": "dense", "units": 5, "bias": false})")
                             .value();
  std::vector<std::string> weights;
  for (const Weight& weight : net.weights) weights.push_back(cat(weight.name, " ", weight.shape));
  EXPECT_THAT(weights, ElementsAre("first.weight [6, 4]", "first.bias [4]", "dense2.weight [4, 5]"));
  EXPECT_EQ(net.outputs[0].shape, Shape{5});
  EXPECT_EQ(net.widest, 6);
}

TEST(ModelGraph, ScalesFirstWeightsToTheActivation) {
  const ModelGraph net =
      network("[100]", R"({"type": "dense", "units": 200, "activation": "relu"}, {"type": "dense", "units": 100})")
          .value();
  const auto variance = [&](int position) {
    const std::vector<float> values = initialValues(net.weights[position], 1, position);
    double sum = 0;
    for (const double value : values) sum += value * value;
    return sum / sizeOf(values);
  };
  EXPECT_NEAR(variance(0), 2.0 / 100, 5e-4);
  EXPECT_EQ(variance(1), 0);
  EXPECT_NEAR(variance(2), 2.0 / 300, 2e-4);
  EXPECT_NE(initialValues(net.weights[0], 1, 0), initialValues(net.weights[0], 2, 0));
  EXPECT_NE(initialValues(net.weights[0], 1, 0), initialValues(net.weights[0], 1, 1));
}

TEST(ModelGraph, NamesThePlaceAndTheCure) {
  EXPECT_EQ(problemOf(network("[4]", R"({"type": "flatten"}, {"type": "dense", "unit": 4})")),
            R"(invalidSpec: layer 2 (dense): unknown option "unit"; did you mean "units"?)");
  EXPECT_EQ(problemOf(network("[4]", R"({"type": "dense", "units": 2.5})")),
            "invalidSpec: layer 1 (dense): units must be a whole number from 1 to 16777216, but got 2.5");
  EXPECT_EQ(problemOf(network("[4]", R"({"type": "Conv2D"})")),
            R"(invalidSpec: layer 1: unknown type "Conv2D"; did you mean "conv2d"?)");
  EXPECT_THAT(problemOf(network("[4]", R"({"type": "flatten", "name": "flatten2"}, {"type": "flatten"})")),
              HasSubstr(R"(layer 1 already has the name "flatten2")"));
  EXPECT_THAT(problemOf(network("[4]", R"({"type": "dense", "units": 1})", "crossEntropy")),
              HasSubstr("use binaryCrossEntropy"));
}

TEST(ModelGraph, RefusesWhatCannotFit) {
  EXPECT_THAT(problemOf(network("[65536, 65536, 65536, 65536]", R"({"type": "flatten"})")),
              HasSubstr("tooLarge: spec"));
  EXPECT_THAT(problemOf(network("[16777216]", R"({"type": "dense", "units": 16777216})")),
              HasSubstr("tooLarge: layer 1"));
  const std::vector<std::string> layers(257, R"({"type": "flatten"})");
  EXPECT_THAT(problemOf(network("[1]", join(layers, ","))), HasSubstr("at most 256 layers"));
}

TEST(SpecEdits, ALayerAfterAnInputLeavesTheOthersAsTheyWere) {
  const ModelGraph model = parseModelGraph(json(R"({"inputs": {"a": [2], "b": [2]}, "loss": "mse", "layers": [
      {"type": "batchNorm", "from": "a"}, {"type": "add", "from": ["batchNorm1", "b"]}]})"))
                               .value();
  const Json spec = withLayerAfterInput(model, 1, json(R"({"type": "batchNorm", "name": "scaled"})"));
  const ModelGraph edited = parseModelGraph(spec).value();
  EXPECT_THAT(edited.layers[0].inputs, ElementsAre(Edge{1, true}));
  EXPECT_THAT(edited.layers[2].inputs, ElementsAre(Edge{1}, Edge{0}));
}

TEST(Losses, BinaryCrossEntropyHasItsSlopeAtZero) {
  Trainer trainer(json(R"({"input": [1], "layers": [{"type": "dense", "units": 2}], "loss": "binaryCrossEntropy"})"));
  const Outcome outcome = trainer.run(Task::fit, {{1, 1}, {0}}, {{1, 2}, {0, 1}},
                                      json(R"({"optimizer": {"type": "sgd", "learningRate": 1}})"));
  EXPECT_NEAR(outcome.losses[0], std::log(2.0), 1e-7);
  EXPECT_THAT(trainer.arrays["dense1.bias"], ElementsAre(-0.25, 0.25));
}

TEST(Losses, BinaryCrossEntropyIsFiniteForHugeLogits) {
  Trainer trainer(json(R"({"input": [1], "layers": [{"type": "flatten"}], "loss": "binaryCrossEntropy"})"));
  const Outcome outcome = trainer.run(Task::evaluate, {{4, 1}, {1e6, 1e6, -1e6, -1e6}}, {{4}, {0, 1, 0, 1}});
  EXPECT_THAT(outcome.losses, ElementsAre(5e5));
  EXPECT_THAT(outcome.accuracies, ElementsAre(0.5));
}

}  // namespace
}  // namespace hg::test
