// The commands for ONNX export and PyTorch import.
#include <algorithm>
#include <array>
#include <cstring>

#include "abi/modules.h"
#include "data/table/onnx.h"
#include "formats/onnx/export.h"
#include "formats/pytorch/import.h"

namespace hg::abi {
namespace {

struct ExportRequest {
  Json spec;
  Json options;
  ByName<ArrayView<float>> weights;
  std::string version;
  /// JSON texts. Large ones would be slow to parse as part of the request.
  std::optional<std::string> labels;
  std::optional<std::string> preprocessing;

  void declare(Fields& f) {
    f.add("spec", spec);
    f.add("options", options).nullable().byDefault({});
    f.add("weights", weights);
    f.add("version", version);
    f.add("labels", labels);
    f.add("preprocessing", preprocessing);
  }
};

Json parsed(const std::optional<std::string>& text) { return Json::parse(text.value_or("")).value_or(Json()); }

Result<TypedArray<uint8_t>> exportOnnx(const ExportRequest& request) {
  const ModelGraph model = HG_TRY(parseModelGraph(request.spec));
  const auto options = HG_TRY(readAs<onnx::ExportOptions>(request.options, {"exportOnnx", "invalidOption"}));
  onnx::Weights weights;
  for (const Weight& weight : model.weights) {
    const auto given = std::ranges::find(request.weights, weight.name, &ByName<ArrayView<float>>::value_type::first);
    require(given != request.weights.end() && std::ssize(given->second) == elementCount(weight.shape),
            "exportOnnx takes every weight whole");
    weights.push_back(given->second);
  }
  HG_TRY(onnx::checkFinite(model, weights));

  onnx::Writer writer;
  const Json preprocessing = parsed(request.preprocessing);
  if (preprocessing["kind"].string() == "table" && !options.asksForNetwork()) {
    HG_TRY(table::writeOnnxModel(writer, model, weights, preprocessing, parsed(request.labels)));
  } else {
    HG_TRY(onnx::writeModel(writer, model, weights, options));
  }
  ByName<std::string> metadata;
  if (request.labels) metadata.emplace_back("labels", *request.labels);
  if (request.preprocessing) metadata.emplace_back("preprocessing", *request.preprocessing);
  return TypedArray<uint8_t>(writer.finish(request.version, metadata));
}

/// From a file's first bytes, how many of them hold its header.
int64_t headerSize(ArrayView<uint8_t> start) {
  uint64_t length = 0;
  if (start.size() >= sizeof(length)) std::memcpy(&length, start.data(), sizeof(length));
  return safetensors::kLengthBytes + static_cast<int64_t>(std::min<uint64_t>(length, safetensors::kMaxHeaderBytes)) + 1;
}

struct ImportRequest {
  Json spec;
  Json options;
  ArrayView<uint8_t> header;
  int64_t size = 0;

  void declare(Fields& f) {
    f.add("spec", spec);
    f.add("options", options).nullable().byDefault({});
    f.add("header", header);
    f.add("size", size);
  }
};

/// Each import has an instance of the module to itself, which keeps its plan.
Result<pytorch::ImportPlan> planImport(pytorch::ImportPlan& plan, const ImportRequest& request) {
  const ModelGraph model = HG_TRY(parseModelGraph(request.spec));
  const auto options = HG_TRY(readAs<pytorch::ImportOptions>(request.options, {"importPyTorch", "invalidOption"}));
  plan = HG_TRY(pytorch::planImport(model, request.header, request.size, options));
  return plan;
}

struct StoredTensor {
  /// In ImportPlan::transfers.
  int position = 0;
  ArrayView<uint8_t> bytes;

  void declare(Fields& f) {
    f.add("position", position);
    f.add("bytes", bytes);
  }
};

Result<TypedArray<float>> convertTensor(pytorch::ImportPlan& plan, const StoredTensor& request) {
  require(request.position >= 0 && request.position < sizeOf(plan.transfers), "convertTensor follows planImport");
  return TypedArray<float>(HG_TRY(pytorch::convert(plan.transfers[request.position], request.bytes)));
}

constexpr std::array kCommands{command<exportOnnx>("exportOnnx"), command<headerSize>("headerSize"),
                               command<planImport>("planImport"), command<convertTensor>("convertTensor")};

}  // namespace

Commands exchangeCommands() { return kCommands; }

}  // namespace hg::abi
