#include "data/arrays/npy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

namespace hg {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::unexpected<Error> damaged(std::string_view problem) {
  return fail("invalidFile", "the .npy header is damaged: ", problem, "; save the array again with numpy.save");
}

/// The little of Python's syntax that NumPy writes in a header.
class Literal {
 public:
  explicit Literal(std::string_view text) : rest_(text) {}

  bool take(std::string_view word) {
    skipSpaces();
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool atEnd() {
    skipSpaces();
    return rest_.empty();
  }

  Result<std::string_view> string() {
    const size_t end = take("'") ? rest_.find('\'') : take("\"") ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) return damaged("expected a string");
    const std::string_view text = rest_.substr(0, end);
    if (text.size() > 32 || std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; })) {
      return damaged("expected a short name in ASCII");
    }
    rest_.remove_prefix(end + 1);
    return text;
  }

  /// A whole number, which saturates at the largest int.
  std::optional<int> number() {
    skipSpaces();
    const size_t digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    if (digits == 0) return {};
    int64_t value = 0;
    for (const char digit : rest_.substr(0, digits)) value = std::min<int64_t>((10 * value) + (digit - '0'), INT32_MAX);
    rest_.remove_prefix(digits);
    take("L");  // Python 2
    return static_cast<int>(value);
  }

  Result<Shape> shape() {
    if (!take("(")) return damaged("expected a tuple for the shape");
    Shape sizes;
    while (!take(")")) {
      const std::optional<int> size = number();
      if (!size) return damaged("expected a size in the shape");
      sizes.push_back(*size);
      if (sizeOf(sizes) > kMaxNpyRank) {
        return fail("tooLarge", "the array has more than ", kMaxNpyRank, " axes; reshape it");
      }
      if (take(",")) continue;
      if (!take(")")) return damaged("expected a comma in the shape");
      break;
    }
    return sizes;
  }

 private:
  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  std::string_view rest_;
};

bool isReadable(NpyKind kind, int size) {
  switch (kind) {
    case NpyKind::boolean:
      return size == 1;
    case NpyKind::integer:
    case NpyKind::natural:
      return size == 1 || size == 2 || size == 4 || size == 8;
    case NpyKind::real:
      return size == 2 || size == 4 || size == 8;
    case NpyKind::complex:
      return size == 8 || size == 16;
    case NpyKind::bytes:
    case NpyKind::text:
      return size >= 1 && size <= (1 << 16);
  }
  return false;
}

/// Reads a dtype such as '<f4'.
Result<> readType(Literal& literal, NpyHeader& header) {
  if (literal.take("[")) {
    return fail("invalidFile", "the array is structured, with named fields; save each field as an array of its own");
  }
  const std::string_view name = HG_TRY(literal.string());
  const std::string_view code = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.empty()) return damaged("the dtype is empty");
  if (code[0] == 'O') {
    return fail("invalidFile",
                "the array holds pickled Python objects, which can run code and are never read; "
                "save it with astype('float32'), or astype(str) for labels, and with rows of one length");
  }
  header.kind = static_cast<NpyKind>(code[0]);
  header.bigEndian = name[0] == '>';
  Literal digits(code.substr(1));
  const int size = digits.number().value_or(0);
  if (!digits.atEnd() || !isReadable(header.kind, size)) {
    return fail("invalidFile", "expected booleans, strings or numbers of up to 64 bits but got the dtype '", name,
                "'; convert the array, as with astype('float32')");
  }
  header.width = header.kind == NpyKind::text ? 4 * size : size;
  return {};
}

Result<NpyHeader> readDict(std::string_view text) {
  Literal literal(text);
  NpyHeader header;
  bool hasType = false;
  bool hasOrder = false;
  bool hasShape = false;
  if (!literal.take("{")) return damaged("expected a dict");
  while (!literal.take("}")) {
    const std::string_view key = HG_TRY(literal.string());
    if (!literal.take(":")) return damaged("expected a colon");
    if (key == "descr" && !std::exchange(hasType, true)) {
      HG_TRY(readType(literal, header));
    } else if (key == "shape" && !std::exchange(hasShape, true)) {
      header.shape = HG_TRY(literal.shape());
    } else if (key == "fortran_order" && !std::exchange(hasOrder, true)) {
      header.fortranOrder = literal.take("True");
      if (!header.fortranOrder && !literal.take("False")) return damaged("expected True or False");
    } else {
      return damaged(cat("the key '", key, "' is unknown or repeated"));
    }
    literal.take(",");
  }
  if (!hasType || !hasOrder || !hasShape) return damaged("expected the keys descr, fortran_order and shape");
  if (!literal.atEnd()) return damaged("text follows the dict");
  return header;
}

Result<> checkLimits(const NpyHeader& header) {
  const int64_t most = header.holdsStrings() ? kMaxNpyStrings : kMaxNpyBytes / (header.holdsPixels() ? 1 : 4);
  // An empty array's other sizes must be in range too.
  Shape sizes = header.shape;
  std::ranges::replace(sizes, 0, 1);
  const int64_t items = elementCount(sizes);
  if (items > (header.kind == NpyKind::complex ? most / 2 : most) || items * header.width > 2 * kMaxNpyBytes) {
    return fail("tooLarge", "an array of shape ", header.shape, " is past the limit of ", most,
                " values of its type, or of 2 GiB in the file; save fewer examples in each file");
  }
  return {};
}

/// Advice for a file that is not .npy, going by what it seems to be instead.
const char* adviceFor(std::string_view start) {
  if (start.starts_with("PK")) return "this is a zip archive, so read it as .npz";
  if (start.starts_with("\x80")) return "this is a pickle, which can run code and is never read, so use numpy.save";
  if (start.starts_with("\x1f\x8b")) return "this is gzipped, so unpack it first";
  if (start.starts_with("<")) return "this looks like a web page, so download the file again";
  if (start.starts_with("version http")) return "this is a Git LFS pointer, so run git lfs pull";
  return "check that this is the right file";
}

uint64_t wordOf(std::span<const uint8_t> bytes, bool bigEndian) {
  uint64_t word = 0;
  for (size_t i = 0; i < bytes.size(); ++i) word = (word << 8U) | bytes[bigEndian ? i : bytes.size() - 1 - i];
  return word;
}

double floatOf(uint64_t word, size_t width) {
  if (width == 8) return std::bit_cast<double>(word);
  if (width == 4) return std::bit_cast<float>(static_cast<uint32_t>(word));
  // A half's bits in a float's places make a number 2^112 too small, subnormals included.
  const auto half = static_cast<uint32_t>(word);
  const uint32_t bits = ((half & 0x8000U) << 16U) | ((half & 0x7fffU) << 13U);
  if ((half & 0x7c00U) == 0x7c00U) return std::bit_cast<float>(bits | 0x7f800000U);
  return std::bit_cast<float>(bits) * 0x1p112;
}

Result<NpyValues> readFloats(const NpyHeader& header, std::span<const uint8_t> items, int64_t first) {
  const size_t width = header.kind == NpyKind::complex ? header.width / 2 : header.width;
  std::vector<float> values(items.size() / width);
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = floatOf(wordOf(items.subspan(i * width, width), header.bigEndian), width);
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
      return fail("invalidFile", "value ", first + static_cast<int64_t>(i * width / header.width),
                  " is beyond the range of float32, about 3.4e38; rescale the data");
    }
    values[i] = static_cast<float>(value);
  }
  return values;
}

Result<NpyValues> readIntegers(const NpyHeader& header, std::span<const uint8_t> items, int64_t first) {
  const size_t width = header.width;
  const size_t unused = 64 - (8 * width);
  std::vector<int32_t> values(items.size() / width);
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t word = wordOf(items.subspan(i * width, width), header.bigEndian);
    const int64_t value = header.kind == NpyKind::integer ? static_cast<int64_t>(word << unused) >> unused
                                                          : static_cast<int64_t>(std::min<uint64_t>(word, INT64_MAX));
    if (!std::in_range<int32_t>(value)) {
      return fail("invalidFile", "value ", first + static_cast<int64_t>(i),
                  " is beyond the range of int32, about 2.1e9; save the array with astype('float32')");
    }
    values[i] = header.kind == NpyKind::boolean ? static_cast<int32_t>(value != 0) : static_cast<int32_t>(value);
  }
  return values;
}

void appendUtf8(std::vector<uint8_t>& out, uint64_t point) {
  if (point > 0x10ffff) point = 0xfffd;
  const unsigned tails = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const unsigned lead = tails == 0 ? 0 : 0xff80U >> tails;
  out.push_back(static_cast<uint8_t>(lead | (point >> (6 * tails))));
  for (unsigned i = tails; i > 0; --i) out.push_back(static_cast<uint8_t>(0x80U | ((point >> (6 * (i - 1))) & 0x3fU)));
}

NpyStrings readStrings(const NpyHeader& header, std::span<const uint8_t> items) {
  NpyStrings strings;
  for (; !items.empty(); items = items.subspan(header.width)) {
    const size_t begin = strings.bytes.size();
    if (header.kind == NpyKind::bytes) {
      strings.bytes.insert(strings.bytes.end(), items.begin(), items.begin() + header.width);
    } else {
      for (int i = 0; i < header.width; i += 4)
        appendUtf8(strings.bytes, wordOf(items.subspan(i, 4), header.bigEndian));
    }
    while (strings.bytes.size() > begin && strings.bytes.back() == 0) strings.bytes.pop_back();
    strings.ends.push_back(sizeOf(strings.bytes));
  }
  return strings;
}

}  // namespace

Shape NpyHeader::decodedShape() const {
  Shape sizes = shape;
  if (kind == NpyKind::complex) sizes.push_back(2);
  return sizes;
}

Result<NpyHeader> readNpyHeader(std::span<const uint8_t> start) {
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  const auto cutShort = [&] {
    return fail("invalidFile", "the .npy file is truncated: it ends after ", start.size(),
                " bytes, inside its header; download or copy it again");
  };
  if (text.empty()) return fail("invalidFile", "the .npy file is empty; download or copy it again");
  if (!text.starts_with(kMagic) && !kMagic.starts_with(text)) {
    return fail("invalidFile", "expected a .npy file, which starts with \\x93NUMPY; ", adviceFor(text));
  }
  if (text.size() < 12) return cutShort();
  if (start[6] < 1 || start[6] > 3 || start[7] != 0) {
    return fail("unsupportedVersion", "expected .npy version 1.0, 2.0 or 3.0 but got ", start[6], ".", start[7],
                "; save the array again with numpy.save");
  }
  const size_t dict = start[6] == 1 ? 10 : 12;
  const uint64_t offset = dict + wordOf(start.subspan(8, dict - 8), false);
  if (offset > kMaxNpyHeaderBytes) {
    return fail("tooLarge", "the .npy header takes ", offset, " bytes, and at most ", kMaxNpyHeaderBytes,
                " are read; save a plain array of numbers");
  }
  if (offset > text.size()) return cutShort();
  NpyHeader header = HG_TRY(readDict(text.substr(dict, static_cast<size_t>(offset) - dict)));
  header.offset = static_cast<int>(offset);
  HG_TRY(checkLimits(header));
  return header;
}

Result<> checkNpySize(const NpyHeader& header, int64_t size) {
  if (size < header.fileSize()) {
    return fail("invalidFile", "the .npy file is truncated: an array of shape ", header.shape, " needs ",
                header.fileSize(), " bytes but there are ", size, "; download or copy it again");
  }
  if (size > header.fileSize()) {
    return fail("invalidFile", "the .npy file has ", size - header.fileSize(), " bytes after its array of shape ",
                header.shape, "; if several arrays were saved into it, use numpy.savez instead");
  }
  return {};
}

Result<NpyValues> readNpyValues(const NpyHeader& header, std::span<const uint8_t> items, int64_t first) {
  require(items.size() % header.width == 0, "a run holds whole items");
  if (header.holdsStrings()) return readStrings(header, items);
  if (header.holdsPixels()) return std::vector<uint8_t>(items.begin(), items.end());
  return header.holdsFloats() ? readFloats(header, items, first) : readIntegers(header, items, first);
}

std::vector<int32_t> rowMajorPlaces(const NpyHeader& header, int64_t first, int count) {
  const int parts = header.kind == NpyKind::complex ? 2 : 1;
  std::vector<int32_t> places;
  places.reserve(static_cast<size_t>(count) * parts);
  for (int i = 0; i < count; ++i) {
    int rest = static_cast<int>(first) + i;
    int place = 0;
    for (const int size : header.shape) {
      place = (place * size) + (rest % size);
      rest /= size;
    }
    for (int part = 0; part < parts; ++part) places.push_back((place * parts) + part);
  }
  return places;
}

}  // namespace hg
