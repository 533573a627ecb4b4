#include "formats/pytorch/import.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>
#include <string_view>

#include "formats/pytorch/match.h"
#include "formats/transpose.h"

namespace hg::pytorch {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T>
T load(const uint8_t* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

float fromDouble(const uint8_t* bytes) {
  const auto value = load<double>(bytes);
  return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : kInfinity;
}

float fromBrainFloat(const uint8_t* bytes) { return std::bit_cast<float>(uint32_t{load<uint16_t>(bytes)} << 16U); }

float fromHalf(const uint8_t* bytes) {
  const uint32_t bits = load<uint16_t>(bytes);
  if ((bits & 0x7c00U) == 0x7c00U) return kInfinity;
  // In float32's places the exponent is 112 too small, for subnormal halves as well.
  return std::bit_cast<float>(((bits & 0x8000U) << 16U) | ((bits & 0x7fffU) << 13U)) * 0x1p112F;
}

struct FloatType {
  std::string_view name;
  size_t bytes;
  float (*read)(const uint8_t* bytes);
};

constexpr std::array kFloatTypes{
    FloatType{"F32", 4, load<float>},
    FloatType{"F16", 2, fromHalf},
    FloatType{"BF16", 2, fromBrainFloat},
    FloatType{"F64", 8, fromDouble},
};

const FloatType* floatTypeOf(const Tensor& tensor) {
  const auto type = std::ranges::find(kFloatTypes, tensor.dtype, &FloatType::name);
  return type == kFloatTypes.end() ? nullptr : &*type;
}

Result<safetensors::Header> readHeader(std::span<const uint8_t> start, int64_t fileSize) {
  // torch.save writes a zip archive, and once wrote a bare pickle.
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  const bool hasHeader = text.size() > safetensors::kLengthBytes && text[safetensors::kLengthBytes] == '{';
  if (!hasHeader && text.size() > safetensors::kLengthBytes) {
    const bool isPickled = text.starts_with("PK\x03\x04") || text.starts_with("\x80\x02");
    return fail("invalidFile", "importPyTorch: the file is ", isPickled ? "from torch.save, and " : "",
                "not safetensors; write it with safetensors.torch.save_file(model.state_dict(), path)");
  }
  safetensors::Header header = HG_TRY(safetensors::readHeader(start, fileSize, safetensors::Types::any));
  if (header.metadata["format"].string() == "homegrad") {
    return fail("invalidFile",
                "importPyTorch: the file is a homegrad model, whose layouts are not PyTorch's; use loadModel");
  }
  return header;
}

std::vector<float> reordered(std::vector<float> values, const WeightOrder& order, size_t columns) {
  if (order.rows.empty() && order.columns.empty()) return values;
  std::vector<float> result(values.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t row = order.rows.empty() ? i / columns : order.rows[i / columns];
    const size_t column = order.columns.empty() ? i % columns : order.columns[i % columns];
    result[i] = values[(row * columns) + column];
  }
  return result;
}

}  // namespace

void ImportOptions::declare(Fields& f) {
  f.title("PyTorchOptions", "Options of `importPyTorch`.");
  f.add("names", names)
      .typeScript("Record<string, string | null>")
      .help(
          "By a layer's name, its module in the file; by a weight's name, its tensor. `null` keeps the present "
          "values.");
  f.add("ignoreUnused", ignoreUnused).help("Whether the file may hold tensors that fill no weight.");
  f.add("channelsFirst", channelsFirst)
      .help(
          "By a flatten or reshape layer's name, whether PyTorch's maps have channels first there. Default: inferred.");
}

void Transfer::declare(Fields& f) {
  f.add("weight", weight);
  f.add("shape", shape);
  f.add("tensor", source.name);
  f.add("offset", source.offset);
  f.add("bytes", source.bytes);
}

void ImportPlan::declare(Fields& f) {
  f.add("transfers", transfers);
  f.add("unused", unused);
}

Result<ImportPlan> planImport(const ModelGraph& model, std::span<const uint8_t> start, int64_t fileSize,
                              const ImportOptions& options) {
  const safetensors::Header header = HG_TRY(readHeader(start, fileSize));
  const StateDict file(header.entries);
  const std::vector<WeightOrder> orders = HG_TRY(findOrders(model, options.channelsFirst));
  const std::vector<Match> matches = HG_TRY(matchTensors(model, orders, file, options.names));
  ImportPlan plan;
  std::set<std::string> used;
  for (const auto& [position, tensor] : matches) {
    if (floatTypeOf(tensor) == nullptr) {
      return fail("invalidFile", "importPyTorch: tensor ", quote(tensor.name), " has dtype ", quote(tensor.dtype),
                  "; convert it to F32, F16, BF16 or F64");
    }
    plan.transfers.push_back({model.weights[position].name, model.weights[position].shape, tensor, orders[position]});
    used.insert(tensor.name);
  }
  for (const auto& [name, tensor] : file.tensors) {
    if (!used.contains(name)) plan.unused.push_back(name);
  }
  if (!plan.unused.empty() && !options.ignoreUnused) {
    return fail("invalidWeights", "importPyTorch: the model has no place for ", listSome(plan.unused),
                "; add their layers, or give ignoreUnused: true");
  }
  return plan;
}

Result<std::vector<float>> convert(const Transfer& transfer, std::span<const uint8_t> bytes) {
  const FloatType& type = *floatTypeOf(transfer.source);
  std::vector<float> values(elementCount(transfer.shape));
  require(bytes.size() == values.size() * type.bytes, "a tensor is given whole");
  const uint8_t* next = bytes.data();
  for (float& value : values) {
    value = type.read(next);
    next += type.bytes;
    if (std::isfinite(value)) continue;
    return fail("invalidWeights", "importPyTorch: tensor ", quote(transfer.source.name),
                " holds a NaN, an infinity or a value too large for float32; save the model from before it diverged");
  }
  const std::vector<int>& axes = transfer.order.axes;
  values = transposed(values, transposed(transfer.shape, axes), inverse(axes));
  return reordered(std::move(values), transfer.order, transfer.shape.empty() ? 1 : transfer.shape.back());
}

}  // namespace hg::pytorch
