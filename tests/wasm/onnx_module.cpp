// Hands a seeded graph to the tests of ONNX export: its file, its inputs, and what the evaluator expects.
#include <array>
#include <deque>

#include "abi/host.h"
#include "formats/onnx/translator.h"
#include "support/random_graph.h"

namespace hg::testing {
namespace {

struct TensorValues {
  Shape shape;
  TypedArray<float> data;

  void declare(Fields& f) {
    f.add("shape", shape);
    f.add("data", data);
  }
};

struct RandomFile {
  TypedArray<uint8_t> file;
  std::string listing;
  ByName<TensorValues> inputs;
  ByName<TensorValues> expected;

  void declare(Fields& f) {
    f.add("file", file);
    f.add("listing", listing);
    f.add("inputs", inputs);
    f.add("expected", expected);
  }
};

TensorValues tensorOf(const Shape& shape, const std::vector<double>& values, double scale = 1) {
  std::vector<float> data;
  data.reserve(values.size());
  for (const double value : values) data.push_back(static_cast<float>(value * scale));
  data.resize(elementCount(shape));  // A data set may hold fewer rows than it has room for.
  return {shape, std::move(data)};
}

RandomFile randomFile(int seed) {
  Graph graph;
  const RandomGraph random = randomGraph(graph, seed, false);
  addUpdates(graph, random);
  Arrays results = random.arrays;
  evaluate(graph, results);

  RandomFile reply{.listing = graph.print()};
  onnx::Writer writer;
  onnx::Translator translator(writer, graph);
  std::deque<TensorValues> weights;
  // Every other source is stored in the file, where it is rearranged without nodes.
  for (int i = 0; i < sizeOf(graph.sources()); ++i) {
    const Source source = graph.sources()[i];
    const double scale = source.type == ElementType::uint8 ? 1.0 / 255 : 1;
    TensorValues values = tensorOf(source.shape, random.arrays.at(source.name), scale);
    const bool isStored = (i + seed) % 2 == 0;
    translator.bind(graph.input(source),
                    isStored ? writer.weight(source.name, source.shape, weights.emplace_back(values).data)
                             : writer.input(source.name, onnx::DataType::float32, source.shape));
    if (!isStored) reply.inputs.emplace_back(source.name, std::move(values));
  }
  std::vector<Value> outputs;
  for (const Sink& sink : graph.sinks()) outputs.push_back({&graph, sink.value});
  const std::vector<onnx::Name> names = translator.translate(outputs);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& sink = graph.sinks()[i].name;
    writer.output(cat("next ", sink), names[i], outputs[i].shape());
    reply.expected.emplace_back(cat("next ", sink), tensorOf(outputs[i].shape(), results[sink]));
  }
  reply.file = writer.finish("test", {});
  return reply;
}

constexpr std::array kCommands{abi::command<randomFile>("randomFile")};

}  // namespace
}  // namespace hg::testing

HG_EXPORT_MODULE({hg::testing::kCommands})
