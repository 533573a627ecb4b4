// The commands that read IDX and NumPy files, and pair their arrays.
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "abi/modules.h"
#include "data/arrays/idx.h"
#include "data/arrays/npy.h"
#include "data/arrays/pairs.h"

namespace hg::abi {
namespace {

/// Whichever array a file's values come in.
struct AnyArray {
  static constexpr const char* kTypeScript =
      "Uint8Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Float32Array<ArrayBuffer>";
  IdxValues values;

  static Result<> read(const Json& json, std::string_view name, const Place& place) {
    return place.mustBe(name, "left out", json);
  }
  Json write() const {
    return std::visit([]<class T>(const std::vector<T>& items) { return ArrayView<T>(items).write(); }, values);
  }
};

struct FileStart {
  ArrayView<uint8_t> start;
  /// Of the whole file, if it is known.
  std::optional<int64_t> size;
  void declare(Fields& f) {
    f.add("start", start);
    f.add("size", size);
  }
};

struct IdxOutline {
  Shape shape;
  bool holdsBytes = false;
  int offset = 0;
  int64_t fileSize = 0;
  void declare(Fields& f) {
    f.add("shape", shape);
    f.add("holdsBytes", holdsBytes);
    f.add("offset", offset);
    f.add("fileSize", fileSize);
  }
};

Result<IdxOutline> idxHeader(const FileStart& file) {
  const IdxHeader header = HG_TRY(readIdxHeader(file.start));
  if (file.size) HG_TRY(checkIdxSize(header, *file.size));
  return IdxOutline{header.shape, header.type == IdxType::uint8, header.offset(), header.fileSize()};
}

/// Whole items of a file, after `first` others.
struct FileItems {
  ArrayView<uint8_t> start;
  ArrayView<uint8_t> items;
  int64_t first = 0;
  void declare(Fields& f) {
    f.add("start", start);
    f.add("items", items);
    f.add("first", first).byDefault(0);
  }
};

Result<AnyArray> idxValues(const FileItems& file) {
  return AnyArray{HG_TRY(readIdxValues(HG_TRY(readIdxHeader(file.start)), file.items))};
}

struct NpyOutline {
  Shape shape;
  std::string arrayType;
  int offset = 0;
  int width = 0;
  void declare(Fields& f) {
    f.requireAll();
    f.add("shape", shape);
    f.add("arrayType", arrayType).oneOf({"uint8", "int32", "float32", "string"});
    f.add("offset", offset);
    f.add("width", width).help("The bytes of an item in the file.");
  }
};

const char* arrayTypeOf(const NpyHeader& header) {
  if (header.holdsStrings()) return "string";
  if (header.holdsPixels()) return "uint8";
  return header.holdsFloats() ? "float32" : "int32";
}

Result<NpyOutline> npyHeader(const FileStart& file) {
  const NpyHeader header = HG_TRY(readNpyHeader(file.start));
  if (file.size) HG_TRY(checkNpySize(header, *file.size));
  return NpyOutline{header.decodedShape(), arrayTypeOf(header), header.offset, header.width};
}

struct NpyItems {
  AnyArray values;
  std::optional<TypedArray<int32_t>> ends;
  std::optional<TypedArray<int32_t>> places;
  void declare(Fields& f) {
    f.add("values", values).help("For strings, their UTF-8.");
    f.add("ends", ends).help("For strings, where each one ends.");
    f.add("places", places).help("For Fortran order, where each value belongs.");
  }

  void take(NpyStrings strings) {
    values = {std::move(strings.bytes)};
    ends = std::move(strings.ends);
  }
  template <class T>
  void take(std::vector<T> numbers) {
    values = {std::move(numbers)};
  }
};

Result<NpyItems> npyValues(const FileItems& file) {
  const NpyHeader header = HG_TRY(readNpyHeader(file.start));
  NpyItems reply;
  std::visit([&](auto values) { reply.take(std::move(values)); },
             HG_TRY(readNpyValues(header, file.items, file.first)));
  if (header.fortranOrder) reply.places = rowMajorPlaces(header, file.first, sizeOf(file.items) / header.width);
  return reply;
}

constexpr std::array kCommands{
    command<idxHeader>("idxHeader"),
    command<idxValues>("idxValues"),
    command<npyHeader>("npyHeader"),
    command<npyValues>("npyValues"),
    command<arrays::findPairs>("findArrayPairs"),
    command<arrays::checkPair>("checkArrayPair"),
};

}  // namespace

Commands arrayCommands() { return kCommands; }

}  // namespace hg::abi
