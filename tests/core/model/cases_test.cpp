// Each line of the layers' cases must have the shape that it states, and gradients that agree with finite differences
// in double precision. tests/api/layers/layers.test.mjs explains the lines, and checks the rest.
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <set>

#include "base/random.h"
#include "graph/evaluate.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/model_graph.h"
#include "model/noise.h"

namespace hg::test {
namespace {

std::vector<Json> layerCases() {
  std::ifstream stream("tests/api/layers/cases.jsonl");
  std::vector<Json> cases;
  for (std::string line; std::getline(stream, line);) cases.push_back(Json::parse(line).value());
  return cases;
}

Result<ModelGraph> modelOf(const Json& line) {
  Json inputs = Json::object();
  for (const Json& shape : line["in"].items()) inputs.set(cat("x", inputs.keys().size()), shape);
  Json layer = line["layer"];
  layer.set("from", inputs.keys());
  return parseModelGraph(Json::object({{"inputs", inputs}, {"layers", std::vector{layer}}, {"loss", "mse"}}));
}

/// A training pass over two examples, with values for all that it reads, and a scalar that depends on every output.
struct Trial {
  Graph graph;
  Arrays arrays;
  Random random{1, RandomUse::weights, 0};
  /// Those that have gradients.
  std::vector<Source> sources;

  Value draw(const Source& source, int vocabulary = 0) {
    std::vector<double>& values = arrays[source.name];
    values.resize(elementCount(source.shape));
    for (double& value : values) value = vocabulary > 0 ? random.below(vocabulary) : random.uniform() - 0.25;
    return graph.input(source);
  }

  explicit Trial(const ModelGraph& model) {
    std::vector<Flow> inputs;
    for (const auto& [name, shape, vocabulary] : model.inputs) {
      inputs.push_back({draw({name, withLeading(2, shape)}, vocabulary)});
      if (vocabulary == 0) sources.push_back({name, withLeading(2, shape)});
    }
    for (const Weight& weight : model.weights) {
      draw({weight.name, weight.shape});
      if (weight.trainable) sources.push_back({weight.name, weight.shape});
    }
    const Forwarded net =
        forward(model, inputs, {.training = true, .keys = draw({"keys", {kRandomKeys}}, kRandomKeyBound)});
    const Value y = net.outputs[0].value;
    const Value sum = sumAll(y * draw({"factors", y.shape()}));
    const Value total = net.penalty ? sum + net.penalty : sum;
    graph.output("total", total);
    for (const Source& source : sources) {
      graph.output("d" + source.name, gradients(total, std::vector{graph.input(source)})[0]);
    }
  }

  /// The total, with one source moved along a direction.
  double totalAt(const Source& source, const std::vector<double>& direction, double distance) const {
    Arrays moved = arrays;
    for (size_t i = 0; i < direction.size(); ++i) moved[source.name][i] += direction[i] * distance;
    evaluate(graph, moved);
    return moved["total"][0];
  }
};

TEST(LayerCases, HaveTheirShapesAndGradients) {
  constexpr double kStep = 1e-6;
  for (const Json& line : layerCases()) {
    SCOPED_TRACE(line.dump());
    const Result<ModelGraph> model = modelOf(line);
    ASSERT_TRUE(model) << model.error().message();
    EXPECT_EQ(Json(model->outputs[0].shape).dump(), line["out"].dump());
    Trial trial(*model);
    evaluate(trial.graph, trial.arrays);
    for (const Source& source : trial.sources) {
      std::vector<double> direction;
      double slope = 0;
      for (const double gradient : trial.arrays["d" + source.name]) {
        direction.push_back(trial.random.uniform() - 0.5);
        slope += gradient * direction.back();
      }
      const double rise = trial.totalAt(source, direction, kStep) - trial.totalAt(source, direction, -kStep);
      EXPECT_NEAR(slope, rise / (2 * kStep), 1e-6 * (1 + std::abs(slope))) << source.name;
    }
  }
}

TEST(LayerCases, CoverEveryType) {
  std::set<std::string> covered;
  for (const Json& line : layerCases()) covered.insert(line["layer"]["type"].string());
  for (const LayerType& type : layerTypes()) {
    EXPECT_TRUE(covered.contains(std::string(type.name))) << "add a line for " << type.name << " to cases.jsonl";
  }
}

}  // namespace
}  // namespace hg::test
