// The model file's header: what it keeps, and how each kind of damage is refused.
#include "formats/model_file.h"

#include <gmock/gmock.h>

#include "base/random.h"
#include "train/trainer.h"

namespace hg::test {
namespace {

using ::testing::HasSubstr;
using Bytes = std::vector<uint8_t>;

Model sampleModel() {
  return {parseModelGraph(json(R"({"input": [3], "layers": [{"type": "dense", "units": 2}], "loss": "mse"})")).value(),
          {(uint64_t{1} << 53U) - 1, parseOptimizer(json(R"({"type": "sgd", "momentum": 0.5})")).value(), 12, 3}};
}

Bytes sampleFile() {
  Bytes file = writeModelHeader(sampleModel());
  file.resize(file.size() + (16 * sizeof(float)));
  return file;
}

Result<ModelFile> read(const Bytes& file) { return readModelHeader(file, sizeOf(file)); }

/// The problem with the sample once a piece of its header is replaced by one of the same length.
std::string problemAfter(std::string_view before, std::string_view after) {
  Bytes file = sampleFile();
  const auto found = std::ranges::search(file, before);
  EXPECT_EQ(found.size(), after.size()) << before;
  if (found.size() == after.size()) std::ranges::copy(after, found.begin());
  return problemOf(read(file));
}

TEST(ModelFile, KeepsTheStateOfTraining) {
  const ModelFile file = read(sampleFile()).value();
  const Model& model = file.model;
  const std::vector<safetensors::Entry>& tensors = file.tensors;
  EXPECT_EQ(model.state.seed, sampleModel().state.seed);
  EXPECT_EQ(model.state.step, 12);
  EXPECT_EQ(model.state.epochs, 3);
  EXPECT_EQ(model.state.optimizer.value().momentum, 0.5);
  ASSERT_EQ(tensors.size(), 4);
  EXPECT_EQ(tensors[0].offset % 8, 0);
  EXPECT_EQ(tensors[3].name, "optimizer/dense1.bias/momentum");
  EXPECT_EQ(tensors[3].offset, sizeOf(sampleFile()) - 8);
}

TEST(ModelFile, KeepsMetadataTheRecipeAndTheBestWeights) {
  Model model = sampleModel();
  model.state.config = {7, 0.25};
  model.state.fit = {.identity = {Json::object()}};
  Bytes bytes = writeModelHeader(model, Json::object({{"labels", R"(["a","b"])"}}), 0xfedcba98, true);
  bytes.resize(bytes.size() + (24 * sizeof(float)));
  const ModelFile file = read(bytes).value();
  EXPECT_EQ(file.hostMetadata.dump(), R"({"labels":"[\"a\",\"b\"]"})");
  EXPECT_TRUE(file.model.state.fit.has_value());
  EXPECT_EQ(file.checksum, 0xfedcba98);
  EXPECT_EQ(file.model.state.config.batchSize, 7);
  EXPECT_EQ(file.model.state.config.clipNorm, 0.25);
  ASSERT_EQ(file.best.size(), 2);
  EXPECT_EQ(file.best[1].name, "best/dense1.bias");
}

TEST(ModelFile, RefusesEveryTruncation) {
  for (Bytes file = sampleFile(); !file.empty();) {
    file.pop_back();
    EXPECT_THAT(problemOf(read(file)), HasSubstr("invalidFile: the file is truncated"));
  }
}

TEST(ModelFile, NamesTheDamage) {
  EXPECT_THAT(problemAfter(R"("version":"1")", R"("version":"2")"), HasSubstr("unsupportedVersion: "));
  EXPECT_THAT(problemAfter("homegrad", "whatever"), HasSubstr("not a homegrad model"));
  EXPECT_THAT(problemAfter("F32", "F16"), HasSubstr(R"("dense1.weight" has dtype "F16")"));
  EXPECT_THAT(problemAfter("[3,2]", "[2,3]"), HasSubstr("its spec needs [3, 2]"));
  EXPECT_THAT(problemAfter("[3,2]", "[3,3]"), HasSubstr("does not suit its shape"));
  EXPECT_THAT(problemAfter("[24,32]", "[20,28]"), HasSubstr("overlaps"));
  EXPECT_THAT(problemAfter("dense1.bias", "dense1.beta"), HasSubstr(R"("dense1.bias" is missing)"));
  EXPECT_THAT(problemAfter("0.5", "0.0"), HasSubstr("no place for tensor"));
  EXPECT_THAT(problemAfter("mse", "abc"), HasSubstr(R"(loss: unknown type "abc")"));
  EXPECT_THAT(problemAfter("mse", "mae"), HasSubstr("does not match its checksum"));
  Bytes longer = sampleFile();
  longer.resize(longer.size() + 2);
  EXPECT_THAT(problemOf(read(longer)), HasSubstr("2 bytes follow"));
}

TEST(ModelFile, NeverPointsOutsideADamagedFile) {
  const Bytes sample = sampleFile();
  Random random(1, RandomUse::shuffle, 0);
  constexpr std::string_view kLetters = "0123456789-e[]{},:\"\\\xff";
  for (int trial = 0; trial < 500; ++trial) {
    Bytes file = sample;
    file[random.below(sizeOf(file))] = kLetters[random.below(sizeOf(kLetters))];
    const Result<ModelFile> result = read(file);
    if (!result) continue;
    for (const safetensors::Entry& entry : result->tensors) {
      EXPECT_LE(entry.offset + (4 * elementCount(entry.shape)), sizeOf(file));
    }
  }
}

}  // namespace
}  // namespace hg::test
