// What layers say of themselves, how their weights start, and what they refuse. Their arithmetic is tested against
// PyTorch's, in tests/engine/reference.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/noise.h"
#include "specs.h"

namespace hg::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Layers, SummariseThemselvesDepthFirst) {
  const ModelGraph net = networkOf("[8, 8, 3]", R"(
      {"type": "residual", "trainable": false, "shortcut": [{"type": "conv2d", "filters": 4, "kernel": 1}],
       "layers": [{"type": "conv2d", "filters": 4, "kernel": 3, "padding": "same", "bias": false}]},
      {"type": "batchNorm", "activation": "relu"}, {"type": "maxPool2d", "size": 2}, {"type": "dense", "units": 2})")
                             .value();
  std::vector<std::string> rows;
  for (const LayerSummary& row : net.layers) {
    rows.push_back(cat(row.depth, " ", row.name, " ", row.output, " ", row.parameters, " ", row.flops));
  }
  EXPECT_THAT(
      rows, ElementsAre("0 residual1 [8, 8, 4] 0 256", "1 conv2d1 [8, 8, 4] 108 13824", "1 conv2d2 [8, 8, 4] 16 1792",
                        "0 batchNorm1 [8, 8, 4] 16 1280", "0 maxPool2d1 [4, 4, 4] 0 256", "0 dense1 [4, 4, 2] 10 288"));
  std::vector<std::string> learning;
  for (const Weight& weight : net.weights) {
    if (weight.trainable) learning.push_back(weight.name);
  }
  EXPECT_THAT(learning, ElementsAre("batchNorm1.weight", "batchNorm1.bias", "dense1.weight", "dense1.bias"));
}

TEST(Layers, BoundIdsByTheSmallestVocabulary) {
  const ModelGraph net = networkOf("[2, 3]", R"({"type": "flatten"}, {"type": "parallel", "branches": [
      [{"type": "embedding", "vocabulary": 7, "units": 2}], [{"type": "embedding", "vocabulary": 9, "units": 3}]]})")
                             .value();
  EXPECT_EQ(net.inputs[0].vocabulary, 7);
  EXPECT_EQ(net.outputs[0].shape, (Shape{6, 5}));
}

std::vector<float> firstMatrix(int inputs, int units, std::string_view initializer) {
  const std::string layer = cat(R"({"type": "dense", "units": )", units, R"(, "initializer": )", initializer, "}");
  return initialValues(networkOf(cat("[", inputs, "]"), layer).value().weights[0], 1, 0);
}

TEST(Initializers, HaveTheirVarianceAndTheirShape) {
  const auto expectMoments = [](std::string_view initializer, double square, double kurtosis) {
    double second = 0;
    double fourth = 0;
    for (const double value : firstMatrix(100, 300, initializer)) {
      second += std::pow(value, 2) / 30000;
      fourth += std::pow(value, 4) / 30000;
    }
    EXPECT_NEAR(second / square, 1, 0.04) << initializer;
    EXPECT_NEAR(fourth / second / second, kurtosis, 0.15) << initializer;
  };
  for (const auto& [family, variance] : {std::pair{"he", 0.02}, {"glorot", 0.005}, {"lecun", 0.01}}) {
    expectMoments(cat('"', family, "Uniform\""), variance, 1.8);
    expectMoments(cat('"', family, "Normal\""), variance, 3);
  }
  expectMoments(R"({"type": "uniform", "limit": 3})", 3, 1.8);
  expectMoments(R"({"type": "normal", "stddev": 3})", 9, 3);
  EXPECT_THAT(firstMatrix(1, 2, R"({"type": "constant", "value": -2})"), ElementsAre(-2, -2));
  EXPECT_THAT(firstMatrix(1, 2, R"("zeros")"), ElementsAre(0, 0));
}

TEST(Initializers, OrthogonalKeepsLengths) {
  const std::vector<float> wide = firstMatrix(3, 5, R"("orthogonal")");
  const std::vector<float> tall = firstMatrix(5, 3, R"("orthogonal")");
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      double rows = 0;
      double columns = 0;
      for (int k = 0; k < 5; ++k) {
        rows += wide[(i * 5) + k] * wide[(j * 5) + k];
        columns += tall[(k * 3) + i] * tall[(k * 3) + j];
      }
      EXPECT_NEAR(rows, i == j, 1e-6);
      EXPECT_NEAR(columns, i == j, 1e-6);
    }
  }
}

void expectRefusal(const char* input, std::string_view layers, const char* place, const char* words) {
  const Result<ModelGraph> net = networkOf(input, layers);
  ASSERT_FALSE(net) << layers;
  EXPECT_THAT(cat(net.error().code(), ": ", net.error().message()), AllOf(HasSubstr(place), HasSubstr(words)));
}

TEST(Layers, NameThePlaceAndTheCure) {
  const auto refuses = [](const char* input, const char* type, const char* options, const char* words) {
    expectRefusal(input, cat(R"({"type": ")", type, "\", ", options, "}"),
                  cat("invalidSpec: layer 1 (", type, "): ").c_str(), words);
  };
  const char* image = "[5, 5, 4]";
  refuses("[25]", "conv2d", R"("filters": 2, "kernel": 3)", "add a reshape layer");
  refuses(image, "conv2d", R"("filters": 2, "kernel": 3, "dilation": 3)", "spans 7 cells");
  refuses(image, "conv2d", R"("filters": 2, "kernel": [3, 3, 3])", "or a list of 2");
  refuses(image, "conv2d", R"("filters": 3, "kernel": 3, "groups": 2)", "divides both");
  refuses(image, "conv2d", R"("filters": 3, "kernel": 3, "padding": "full")", R"("same")");
  refuses(image, "conv2d", R"("filters": 3, "kernel": 3, "initializer": "heNorml")", R"(did you mean "heNormal")");
  refuses("[5, 4]", "conv1d", R"("filters": 3, "kernel": 3, "padding": [2, 0])", "[[2, 0]]");
  refuses(image, "convTranspose2d", R"("filters": 3, "kernel": 3, "outputPadding": 1)", "raise the stride");
  refuses(image, "convTranspose2d", R"("filters": 3, "kernel": 2, "padding": 3)", "use less padding");
  refuses(image, "maxPool2d", R"("size": 2, "padding": 2)", "below the size");
  refuses("[4]", "globalAvgPool", R"("name": "a")", "remove it");
  refuses(image, "reshape", R"("shape": [3, -1])", "product is 100");
  refuses(image, "reshape", R"("shape": [-1, -1])", "one may be -1");
  refuses(image, "activation", R"("name": "a")", "activation is missing");
  refuses(image, "dropout", R"("rate": 1)", "below 1");
  refuses(image, "dense", R"("units": 1, "l2": -1)", "at least 0");
  refuses(image, "residual", R"("layers": [{"type": "flatten"}])", "give a shortcut");
  refuses(image, "parallel", R"("branches": [{"type": "flatten"}, []])", "lists of layers");
  refuses(image, "parallel", R"("branches": [[{"type": "flatten"}], []])", "every axis but the last");
  refuses(image, "parallel", R"("branches": [[{"type": "flatten"}], []], "join": "product")", "equal or 1");
  refuses("[5, 4]", "selfAttention", R"("heads": 3)", "divides them");
  refuses(image, "lstm", R"("units": 3)", "[steps, channels]");
  refuses(image, "randomShift", R"("max": 5)", "smaller max");
  refuses("[5, 4]", "randomFlip", R"("direction": "vertical")", "[height, width, channels]");
  expectRefusal("[4]", R"({"type": "dropout", "rate": 0.1}, {"type": "embedding", "vocabulary": 5, "units": 2})",
                "layer 2 (embedding)", "put the embedding first");
}

TEST(Layers, RefuseWhatCannotFit) {
  const char* tooLarge = "tooLarge: layer ";
  expectRefusal("[50000, 1]", R"({"type": "lstm", "units": 128})", tooLarge, "gates of shape [50000, 4, 128]");
  expectRefusal("[5000, 2]", R"({"type": "selfAttention", "heads": 1})", tooLarge, "scores");
  expectRefusal("[4096, 4096, 1]", R"({"type": "upsample2d", "size": 1024})", tooLarge, "one example");
  expectRefusal("[16777216, 1]", R"({"type": "convTranspose1d", "filters": 1, "kernel": 1, "stride": 1024})", tooLarge,
                "one example");
  expectRefusal("[2000]", R"({"type": "dense", "units": 2000, "initializer": "orthogonal"})", tooLarge, "another");
  std::string nested = R"({"type": "flatten"})";
  for (int depth = 0; depth < kMaxNesting; ++depth) nested = cat(R"({"type": "residual", "layers": [)", nested, "]}");
  EXPECT_TRUE(networkOf("[1]", nested));
  expectRefusal("[1]", cat(R"({"type": "residual", "layers": [)", nested, "]}"), tooLarge, "8 deep");
}

/// The graph's shape rules stop the program, so whatever a layer accepts must obey them, at any batch size.
TEST(Layers, BuildWhateverTheyAccept) {
  const std::vector<std::string> patterns{
      R"("conv@d", "filters": #, "kernel": #, "stride": #, "dilation": #, "groups": #, "padding": ~)",
      R"("convTranspose@d", "filters": #, "kernel": #, "stride": #, "groups": #, "outputPadding": 1, "padding": ~)",
      R"("convTranspose@d", "filters": #, "kernel": #, "stride": #, "dilation": #, "padding": ~)",
      R"("maxPool@d", "size": #, "stride": #, "padding": ~)",
      R"("avgPool@d", "size": #, "padding": ~)",
      R"("upsample@d", "size": #, "mode": "linear")",
      R"("reshape", "shape": [#, -1])",
      R"("parallel", "join": "product", "branches": [[], [{"type": "reshape", "shape": [-1, #]}]])",
      R"("lstm", "units": #)",
      R"("selfAttention", "heads": #, "causal": true)",
      R"("randomShift", "max": #)",
      R"("randomFlip")",
      R"("batchNorm")",
      R"("globalMaxPool")",
  };
  const std::vector<std::string> sizes{"1", "1", "1", "2", "2", "3", "6", "1024"};
  const std::vector<std::string> paddings{"0", "1", "3", R"("same")", R"("causal")", "[[0, 2], 1]"};
  Random random(1, RandomUse::shuffle, 0);
  const auto any = [&](const std::vector<std::string>& items) { return items[random.below(sizeOf(items))]; };
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Shape input(1 + random.below(kMaxExampleRank));
    for (int& size : input) size = 1 + random.below(6);
    std::string layer = R"({"type": )";
    for (const char c : any(patterns)) {
      if (c == '@') {
        layer += input.size() < 3 ? '1' : '2';
      } else if (c == '#' || c == '~') {
        layer += any(c == '#' ? sizes : paddings);
      } else {
        layer += c;
      }
    }
    const Result<ModelGraph> net = networkOf(cat(input), layer + "}");
    if (!net) continue;
    ++accepted;
    Graph graph;
    input.insert(input.begin(), 3);
    const Value x = graph.input({"x", input});
    const Value y =
        forward(*net, {{x}}, {.training = true, .keys = graph.input({"keys", {kRandomKeys}})}).outputs[0].value;
    EXPECT_EQ(exampleShape(y), net->outputs[0].shape) << layer;
    EXPECT_EQ(gradients(sumAll(y), std::vector{x})[0].shape(), input) << layer;
  }
  EXPECT_GT(accepted, 300);
}

}  // namespace
}  // namespace hg::test
