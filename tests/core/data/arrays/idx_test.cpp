// The IDX reader: each type's decoding, and each way in which a file can be wrong.
#include "data/arrays/idx.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace hg {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes idxFile(uint8_t type, const std::vector<uint32_t>& sizes, const Bytes& body = {}) {
  Bytes file = {0, 0, type, static_cast<uint8_t>(sizes.size())};
  for (const uint32_t size : sizes) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) file.push_back(static_cast<uint8_t>(size >> shift));
  }
  file.insert(file.end(), body.begin(), body.end());
  return file;
}

Result<IdxValues> read(const Bytes& file) {
  const IdxHeader header = HG_TRY(readIdxHeader(file));
  return readIdxValues(header, std::span(file).subspan(header.offset()));
}

template <class T>
void expectValues(const Bytes& file, const std::vector<T>& expected) {
  const Result<IdxValues> values = read(file);
  ASSERT_TRUE(values) << values.error().message();
  EXPECT_EQ(*values, IdxValues(expected));
}

void expectRefusal(const Bytes& file, const std::string& code, const std::string& words) {
  const Result<IdxValues> values = read(file);
  ASSERT_FALSE(values) << words;
  EXPECT_EQ(values.error().code(), code);
  EXPECT_TRUE(values.error().message().contains(words)) << values.error().message();
}

TEST(Idx, ReadsTheShapeFromTheHeaderAlone) {
  const Result<IdxHeader> header = readIdxHeader(idxFile(0x08, {60000, 28, 28}));
  ASSERT_TRUE(header);
  EXPECT_EQ(header->shape, (Shape{60000, 28, 28}));
  EXPECT_EQ(header->fileSize(), 47'040'016);
}

TEST(Idx, DecodesEveryType) {
  expectValues<uint8_t>(idxFile(0x08, {1, 3}, {0, 128, 255}), {0, 128, 255});
  expectValues<int32_t>(idxFile(0x09, {3}, {127, 128, 255}), {127, -128, -1});
  expectValues<int32_t>(idxFile(0x0B, {2}, {1, 2, 0xFF, 0xFE}), {258, -2});
  expectValues<int32_t>(idxFile(0x0C, {2}, {1, 2, 3, 4, 0x80, 0, 0, 0}), {0x01020304, INT32_MIN});
  expectValues<float>(idxFile(0x0D, {1}, {0xC0, 0x60, 0, 0}), {-3.5F});
  expectValues<float>(idxFile(0x0E, {1}, {0x3F, 0xB9, 0x99, 0x99, 0x99, 0x99, 0x99, 0x9A}), {0.1F});
  expectValues<float>(idxFile(0x0D, {0, 5}), {});
}

TEST(Idx, RefusesEveryTruncation) {
  const Bytes whole = idxFile(0x0B, {2, 2}, Bytes(8));
  expectRefusal({}, "invalidFile", "empty");
  for (int size = 1; size < sizeOf(whole); ++size) {
    expectRefusal({whole.begin(), whole.begin() + size}, "invalidFile", "truncated");
  }
}

TEST(Idx, NamesWhatIsWrong) {
  expectRefusal(idxFile(0x08, {2}, {1, 2, 3}), "invalidFile", "trailing bytes");
  expectRefusal(idxFile(0x0A, {1}, {1}), "invalidFile", "but got 0a");
  expectRefusal(idxFile(0x08, {}, {1}), "invalidFile", "declares 0");
  expectRefusal(idxFile(0x08, std::vector<uint32_t>(9, 1), {1}), "invalidFile", "declares 9");
  expectRefusal({'P', 'K', 3, 4}, "invalidFile", "zip archive");
  expectRefusal({'<', 'h', 't', 'm', 'l'}, "invalidFile", "web page");
  expectRefusal(idxFile(0x0E, {1}, {0x7F, 0xE0, 0, 0, 0, 0, 0, 0}), "invalidFile", "range of float32");
}

TEST(Idx, RefusesAnOversizedHeader) {
  EXPECT_TRUE(readIdxHeader(idxFile(0x08, {1024, 1024, 1024})));
  expectRefusal(idxFile(0x08, {1025, 1024, 1024}), "tooLarge", "[1025, 1024, 1024]");
  expectRefusal(idxFile(0x09, {257, 1024, 1024}), "tooLarge", "1 GiB");  // It widens to four bytes a value.
  expectRefusal(idxFile(0x08, {0xFFFFFFFF}), "tooLarge", "4294967295");
  expectRefusal(idxFile(0x0E, std::vector<uint32_t>(8, 65536)), "tooLarge", "1 GiB");  // The product wraps to zero.
}

TEST(Idx, ADamagedFileIsRefusedOrMatchesItsHeader) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Bytes file = idxFile(0x0C, {2, 3}, Bytes(24));
    for (int edit = 0; edit < 2; ++edit) file[random() % file.size()] = static_cast<uint8_t>(random() % 16);
    const Result<IdxValues> values = read(file);
    if (!values) continue;
    const auto count = std::visit([](const auto& items) { return std::ssize(items); }, *values);
    EXPECT_EQ(count, elementCount(readIdxHeader(file)->shape));
  }
}

}  // namespace
}  // namespace hg
