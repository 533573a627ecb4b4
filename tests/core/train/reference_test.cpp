// The step graphs against PyTorch's runs, on the evaluator: a failure here is not the compiler's or a back end's.
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "train/trainer.h"

namespace hg::test {
namespace {

Data dataOf(const Json& tensor) {
  Data data;
  for (const Json& size : tensor["shape"].items()) data.shape.push_back(size.integer());
  for (const Json& value : tensor["data"].items()) data.values.push_back(static_cast<float>(value.number()));
  return data;
}

void expectClose(const std::vector<double>& actual, const Json& expected, std::string_view what) {
  ASSERT_EQ(actual.size(), expected.items().size()) << what;
  for (size_t i = 0; i < actual.size(); ++i) {
    const double wanted = expected.items()[i].number();
    ASSERT_NEAR(actual[i], wanted, 1e-6 + (1e-5 * std::abs(wanted))) << what << " at " << i;
  }
}

TEST(Reference, EveryRunMatchesPyTorch) {
  int runs = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/engine/reference/runs")) {
    SCOPED_TRACE(file.path().string());
    std::ifstream stream(file.path());
    const Json run = json(std::string(std::istreambuf_iterator<char>(stream), {}));
    const Json& expected = run["expected"];
    Trainer trainer(run["model"]);
    trainer.sampleWeights = dataOf(run["sampleWeights"]).values;
    for (const std::string& name : run["weights"].keys()) {
      const Data weight = dataOf(run["weights"][name]);
      trainer.arrays.at(name).assign(weight.values.begin(), weight.values.end());
    }
    expectClose(trainer.run(Task::fit, dataOf(run["x"]), dataOf(run["y"]), run["fit"]).losses, expected["loss"],
                "loss");
    for (const std::string& name : run["weights"].keys()) {
      expectClose(trainer.arrays.at(name), expected["weights"][name]["data"], name);
    }
    expectClose(trainer.run(Task::predict, dataOf(run["x"])).predictions, expected["predictions"]["data"],
                "prediction");
    ++runs;
  }
  EXPECT_GE(runs, 10);
}

}  // namespace
}  // namespace hg::test
