#include "data/image/jpeg/segments.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/shape.h"

namespace hg::image::jpeg {
namespace {

enum Marker : uint8_t {
  kBaselineFrame = 0xc0,
  kExtendedFrame = 0xc1,
  kProgressiveFrame = 0xc2,
  kHuffmanTables = 0xc4,
  kEndOfImage = 0xd9,
  kStartOfScan = 0xda,
  kQuantizers = 0xdb,
  kRestartInterval = 0xdd,
  kFirstApplication = 0xe0,
  kAdobe = 0xee,
};

/// Encoders write about ten. A few bytes of a scan can ask for a pass over every block.
constexpr int kMostScans = 64;

int word(Bytes bytes, size_t at) { return (bytes[at] << 8) | bytes[at + 1]; }

/// Each reader takes a segment's contents, and gives whether it can be used.
class Parser {
 public:
  Parser(Bytes file, Size size, int eighths) : file_(file), size_(size), eighths_(eighths), unstuffer_(file) {}

  std::optional<Frame> read() {
    while (at_ + 2 <= file_.size() && file_[at_] == 0xff) {
      const uint8_t marker = file_[++at_];
      if (marker == 0xff) continue;
      if (marker == kEndOfImage) {
        const auto isRead = [](const Component& component) { return !component.steps.empty(); };
        if (scans_ > 0 && std::ranges::all_of(frame_.components, isRead)) return std::move(frame_);
        break;
      }
      const size_t size = at_ + 3 <= file_.size() ? word(file_, at_ + 1) : 0;
      if (size < 2 || size >= file_.size() - at_) break;
      const Bytes contents = file_.subspan(at_ + 3, size - 2);
      at_ += 1 + size;
      if (!readSegment(marker, contents)) break;
    }
    return {};
  }

 private:
  bool readSegment(uint8_t marker, Bytes contents) {
    switch (marker) {
      case kBaselineFrame:
      case kExtendedFrame:
      case kProgressiveFrame:
        frame_.isProgressive = marker == kProgressiveFrame;
        return readComponents(contents);
      case kHuffmanTables:
        return readHuffmanTables(contents);
      case kQuantizers:
        return readQuantizers(contents);
      case kStartOfScan:
        return readScan(contents);
      case kRestartInterval:
        if (contents.size() == 2) restartInterval_ = word(contents, 0);
        return contents.size() == 2;
      case kAdobe:
        // Its twelfth byte is 1 for YCbCr.
        return contents.size() < 12 || contents[11] == 1;
      default:
        return marker >= kFirstApplication;
    }
  }

  bool readComponents(Bytes contents) {
    const size_t count = contents.size() > 6 ? contents[5] : 0;
    if (!frame_.components.empty() || (count != 1 && count != 3) || contents.size() != 6 + (3 * count)) return false;
    const bool isRgb = contents[6] == 'R';
    if (contents[0] != 8 || word(contents, 1) != size_.y || word(contents, 3) != size_.x || isRgb) return false;
    Size most;
    for (size_t at = 6; at < contents.size(); at += 3) {
      const Size sampling = count == 1 ? Size{} : Size{contents[at + 1] >> 4, contents[at + 1] & 15};
      if (std::min(sampling.x, sampling.y) < 1 || std::max(sampling.x, sampling.y) > 2) return false;
      most = {std::max(most.x, sampling.x), std::max(most.y, sampling.y)};
      frame_.components.push_back({.id = contents[at], .sampling = sampling, .quantizer = contents[at + 2]});
    }
    frame_.mcus = {ceilDiv(size_.x, 8 * most.x), ceilDiv(size_.y, 8 * most.y)};
    frame_.mcuPixels = {eighths_ * most.x, eighths_ * most.y};
    for (Component& component : frame_.components) {
      const auto [x, y] = component.sampling;
      component.blocks = {ceilDiv(size_.x * x, 8 * most.x), ceilDiv(size_.y * y, 8 * most.y)};
      component.kept = {frame_.mcuPixels.x / x, frame_.mcuPixels.y / y};
      component.coefficients =
          std::make_unique<int16_t[]>(size_t{1} * frame_.stride() * frame_.mcus.y * frame_.mcuPixels.y);
      if (frame_.isProgressive)
        component.nonzero = std::make_unique<uint64_t[]>(size_t{1} * component.blocks.x * component.blocks.y);
    }
    return true;
  }

  bool readHuffmanTables(Bytes contents) {
    while (contents.size() > 16) {
      const Bytes counts = contents.subspan(1, 16);
      const size_t symbols = std::accumulate(counts.begin(), counts.end(), size_t{0});
      const int id = contents[0] & 15;
      const int isAc = contents[0] >> 4;
      if (id > 3 || isAc > 1 || 17 + symbols > contents.size()) return false;
      if (!tables_[isAc][id].define(counts, contents.subspan(17, symbols))) return false;
      contents = contents.subspan(17 + symbols);
    }
    return contents.empty();
  }

  bool readQuantizers(Bytes contents) {
    while (!contents.empty()) {
      const size_t bytes = 1 + (contents[0] >> 4);
      const int id = contents[0] & 15;
      if (id > 3 || bytes > 2 || contents.size() <= 64 * bytes) return false;
      quantizers_[id].resize(64);
      for (size_t k = 0; k < 64; ++k) {
        quantizers_[id][kZigzag[k]] = bytes == 2 ? word(contents, 1 + (2 * k)) : contents[1 + k];
      }
      contents = contents.subspan(1 + (64 * bytes));
    }
    return true;
  }

  bool readScan(Bytes contents) {
    const size_t count = contents.empty() ? 0 : contents[0];
    if (count < 1 || count > 3 || contents.size() != 4 + (2 * count) || ++scans_ > kMostScans) return false;
    Scan scan{.restartInterval = restartInterval_};
    if (frame_.isProgressive) {
      const Bytes band = contents.last(3);
      scan = {{}, band[0], band[1], band[2] > 15, band[2] & 15, restartInterval_};
      const bool isBand = scan.first == 0 ? scan.last == 0 : count == 1 && scan.first <= scan.last && scan.last < 64;
      if (!isBand || scan.shift > 13) return false;
    }
    for (size_t at = 1; at < 2 * count; at += 2) {
      const auto component = std::ranges::find(frame_.components, contents[at], &Component::id);
      if (component == frame_.components.end() || component->quantizer > 3 || (contents[at + 1] & 0xcc) != 0) {
        return false;
      }
      HuffmanTable& dc = tables_[0][contents[at + 1] >> 4];
      HuffmanTable& ac = tables_[1][contents[at + 1] & 15];
      if (component->steps.empty()) component->steps = quantizers_[component->quantizer];
      const bool needsDc = scan.first == 0 && !scan.isRefinement;
      if (component->steps.empty() || (needsDc && !dc.isDefined()) || (scan.last > 0 && !ac.isDefined())) return false;
      if (!frame_.isProgressive) ac.findLeaps();
      scan.parts.push_back({&*component, &dc, &ac});
    }
    return decodeScan(frame_, scan, file_, unstuffer_, at_);
  }

  Bytes file_;
  Size size_;
  int eighths_;
  /// It starts after the marker that opens the file.
  size_t at_ = 2;
  Unstuffer unstuffer_;
  Frame frame_;
  /// Those for DC, and those for AC.
  std::array<std::array<HuffmanTable, 4>, 2> tables_;
  std::array<std::vector<uint16_t>, 4> quantizers_;
  int restartInterval_ = 0;
  int scans_ = 0;
};

}  // namespace

std::optional<Frame> readFrame(Bytes file, Size size, int eighths) {
  return std::make_unique<Parser>(file, size, eighths)->read();
}

}  // namespace hg::image::jpeg
