#include "formats/pytorch/import.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

#include "base/options.h"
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

std::vector<float> reordered(std::vector<float> values, const Layout& layout, size_t columns) {
  if (layout.rows.empty() && layout.columns.empty()) return values;
  std::vector<float> result(values.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t row = layout.rows.empty() ? i / columns : layout.rows[i / columns];
    const size_t column = layout.columns.empty() ? i % columns : layout.columns[i % columns];
    result[i] = values[(row * columns) + column];
  }
  return result;
}

}  // namespace

Result<Plan> planImport(const ModelGraph& network, std::span<const uint8_t> start, int64_t fileSize,
                        const Json& options) {
  Options reader(options, "importPyTorch", "invalidOption");
  const Json& names = reader.raw("names");
  const Json& channelsFirst = reader.raw("channelsFirst");
  const bool ignoresUnused = reader.flag("ignoreUnused", false);
  HG_TRY(reader.finish());

  const safetensors::Header header = HG_TRY(readHeader(start, fileSize));
  const StateDict file(header.entries);
  const std::vector<Layout> layouts = HG_TRY(findLayouts(network, channelsFirst));
  const std::vector<const Tensor*> sources = HG_TRY(matchTensors(network, layouts, file, names));
  Plan plan;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] == nullptr) continue;
    if (floatTypeOf(*sources[i]) == nullptr) {
      return fail("invalidFile", "importPyTorch: tensor ", quote(sources[i]->name), " has dtype ",
                  quote(sources[i]->dtype), "; convert it to F32, F16, BF16 or F64");
    }
    plan.transfers.push_back({network.weights[i].name, network.weights[i].shape, *sources[i], layouts[i]});
  }
  for (const auto& [name, tensor] : file.tensors) {
    if (std::ranges::count(sources, tensor) == 0) plan.unused.push_back(name);
  }
  if (!plan.unused.empty() && !ignoresUnused) {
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
  const std::vector<int>& axes = transfer.layout.axes;
  values = transposed(values, transposed(transfer.shape, axes), inverse(axes));
  return reordered(std::move(values), transfer.layout, transfer.shape.empty() ? 1 : transfer.shape.back());
}

}  // namespace hg::pytorch
