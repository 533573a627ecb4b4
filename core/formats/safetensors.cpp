#include "formats/safetensors.h"

#include <algorithm>
#include <limits>
#include <map>
#include <string_view>
#include <utility>

#include "base/range.h"
#include "base/suggest.h"

namespace hg::safetensors {
namespace {

constexpr std::string_view kMetadataKey = "__metadata__";
constexpr int kFloatBytes = 4;

template <class... Parts>
std::unexpected<Error> damaged(const Parts&... parts) {
  return fail("invalidFile", "the file is damaged: ", parts..., "; save or download it again");
}

std::unexpected<Error> truncated(int64_t needed, int64_t fileSize) {
  return fail("invalidFile", "the file is truncated: it needs at least ", needed, " bytes but has ", fileSize,
              "; save or download it again");
}

bool isListOfWholes(const Json& list, double max) {
  return list.isArray() &&
         std::ranges::all_of(list.items(), [max](const Json& item) { return Range::whole(0, max).holds(item); });
}

/// The first number in a type's name, as in "BF16" and "F8_E4M3". "BOOL" has none, and takes a byte.
int bitsOf(std::string_view dtype) {
  int bits = 0;
  for (const char c : dtype.substr(0, 4)) bits = c >= '0' && c <= '9' ? (bits * 10) + (c - '0') : bits;
  return bits > 0 ? bits : 8;
}

/// An entry whose offset counts from the start of the data.
Result<Entry> readEntry(const std::string& name, const Json& json, Types types) {
  const Json& offsets = json["data_offsets"];
  if (!json["dtype"].isString() || !isListOfWholes(json["shape"], std::numeric_limits<int>::max()) ||
      !isListOfWholes(offsets, Range::kMaxSafeInteger) || offsets.items().size() != 2) {
    return damaged("tensor ", quote(name), " lacks a valid dtype, shape or data_offsets");
  }
  if (types == Types::float32 && json["dtype"].string() != "F32") {
    return fail("invalidFile", "tensor ", quote(name), " has dtype ", quote(json["dtype"]), "; convert it to F32");
  }
  Entry entry{name, {}, static_cast<int64_t>(offsets.items()[0].number())};
  for (const Json& size : json["shape"].items()) entry.shape.push_back(size.integer());
  const int64_t bytes = static_cast<int64_t>(offsets.items()[1].number()) - entry.offset;
  entry.bytes = bytes;
  entry.dtype = json["dtype"].string();
  const int bits = bitsOf(entry.dtype);
  if (bytes * 8 % bits != 0 || bytes * 8 / bits != elementCount(entry.shape)) {
    return damaged("tensor ", quote(name), " has ", bytes, " bytes, which does not suit its shape ",
                   quote(json["shape"]));
  }
  return entry;
}

Result<> checkCoverage(const std::vector<Entry>& entries, int64_t dataStart, int64_t fileSize) {
  std::multimap<std::pair<int64_t, int64_t>, const Entry*> ranges;
  for (const Entry& entry : entries) {
    ranges.emplace(std::pair(entry.offset, entry.offset + entry.bytes), &entry);
  }
  int64_t end = dataStart;
  for (const auto& [range, entry] : ranges) {
    if (range.first != end) return damaged("tensor ", quote(entry->name), " overlaps another or follows a gap");
    end = range.second;
  }
  if (end > fileSize) return truncated(end, fileSize);
  if (end < fileSize) return damaged(fileSize - end, " bytes follow its last tensor");
  return {};
}

}  // namespace

std::vector<uint8_t> writeHeader(const std::vector<Source>& tensors, const Json& metadata) {
  Json json = Json::object({{kMetadataKey, metadata}});
  int64_t begin = 0;
  for (const Source& tensor : tensors) {
    const int64_t end = begin + (kFloatBytes * elementCount(tensor.shape));
    json.set(tensor.name,
             Json::object({{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", std::vector{begin, end}}}));
    begin = end;
  }
  std::string text = json.dump();
  text.append((kLengthBytes - (text.size() % kLengthBytes)) % kLengthBytes, ' ');

  std::vector<uint8_t> bytes(kLengthBytes + text.size());
  for (unsigned i = 0; i < kLengthBytes; ++i) bytes[i] = static_cast<uint8_t>(uint64_t{text.size()} >> (8 * i));
  std::ranges::copy(text, bytes.begin() + kLengthBytes);
  return bytes;
}

Result<Header> readHeader(std::span<const uint8_t> start, int64_t fileSize, Types types) {
  if (start.size() <= kLengthBytes) return truncated(kLengthBytes + 2, fileSize);
  uint64_t length = 0;
  for (unsigned i = 0; i < kLengthBytes; ++i) length |= uint64_t{start[i]} << (8 * i);
  if (start[kLengthBytes] != '{' || length > kMaxHeaderBytes) {
    return fail("invalidFile", "the file does not start with a safetensors header of at most ", kMaxHeaderBytes,
                " bytes; give the bytes that save() made");
  }
  const auto dataStart = static_cast<int64_t>(kLengthBytes + length);
  if (std::cmp_greater(dataStart, start.size())) return truncated(dataStart, fileSize);

  const Result<Json> json = Json::parse(
      {reinterpret_cast<const char*>(start.data()) + kLengthBytes, static_cast<size_t>(length)}, kMaxJsonValues);
  if (!json) return damaged("in its header, ", json.error().message());
  Header header{Json::object(), {}};
  for (size_t i = 0; i < json->keys().size(); ++i) {
    const Json& member = json->items()[i];
    if (json->keys()[i] != kMetadataKey) {
      header.entries.push_back(HG_TRY(readEntry(json->keys()[i], member, types)));
      header.entries.back().offset += dataStart;
    } else if (member.isObject() && std::ranges::all_of(member.items(), &Json::isString)) {
      header.metadata = member;
    } else {
      return damaged("its metadata is not an object of strings");
    }
  }
  HG_TRY(checkCoverage(header.entries, dataStart, fileSize));
  return header;
}

}  // namespace hg::safetensors
