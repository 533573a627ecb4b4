// The commands for images: headers, levels and resizing. They keep nothing, so one instance serves every image.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "abi/modules.h"
#include "data/image/draft.h"
#include "data/image/header.h"
#include "data/image/levels.h"
#include "data/image/resize.h"

namespace hg::abi {
namespace {

struct ImageHeader {
  TypedArray<uint8_t> patch;
  size_t patchOffset = 0;
  std::string format;
  int width = 0;
  int height = 0;
  int orientation = 1;
  bool isDeep = false;
  void declare(Fields& f) {
    f.add("patch", patch);
    f.add("patchOffset", patchOffset);
    f.add("format", format);
    f.add("width", width);
    f.add("height", height);
    f.add("orientation", orientation);
    f.add("isDeep", isDeep);
  }
};

Result<ImageHeader> imageHeader(ArrayView<uint8_t> file) {
  image::Header header = HG_TRY(image::readHeader(file));
  return ImageHeader{
      std::move(header.patch), header.patchOffset, std::string(header.format), header.width, header.height,
      header.orientation,      header.isDeep};
}

/// A rule, and the stored size of the image that it is for.
struct ImageToResize {
  image::Rule rule;
  int64_t width = 0;
  int64_t height = 0;
  int orientation = 1;
  void declare(Fields& f) {
    f.add("rule", rule);
    f.add("width", width);
    f.add("height", height);
    f.add("orientation", orientation);
  }

  Result<image::Resizing> resizing() const {
    HG_TRY(image::checkSize(width, height));
    return image::planResizing(rule, static_cast<int>(width), static_cast<int>(height), orientation);
  }
};

struct Placement {
  double scaleX = 1;
  double scaleY = 1;
  double offsetX = 0;
  double offsetY = 0;
  void declare(Fields& f) {
    f.add("scaleX", scaleX);
    f.add("scaleY", scaleY);
    f.add("offsetX", offsetX);
    f.add("offsetY", offsetY);
  }
};

/// The size of the upright image, and where it lies in the result.
struct PlacedImage {
  int width = 0;
  int height = 0;
  Placement placement;
  void declare(Fields& f) {
    f.add("width", width);
    f.add("height", height);
    f.add("placement", placement);
  }
};

Result<PlacedImage> placeImage(const ImageToResize& request) {
  const auto [rule, orientation, x, y] = HG_TRY(request.resizing());
  return PlacedImage{x.size, y.size, {x.scale(), y.scale(), x.offset(), y.offset()}};
}

struct RowsToResize {
  ImageToResize image;
  ArrayView<uint8_t> rows;
  void declare(Fields& f) {
    image.declare(f);
    f.add("rows", rows);
  }
};

Result<TypedArray<uint8_t>> narrowRows(const RowsToResize& request) {
  return image::narrowRows(HG_TRY(request.image.resizing()), request.rows);
}

struct LastRows {
  RowsToResize last;
  TypedArray<uint8_t> narrow;
  void declare(Fields& f) {
    last.declare(f);
    f.add("narrow", narrow).help("What narrowRows made of the rows before.");
  }
};

Result<TypedArray<uint8_t>> finishResizing(LastRows request) {
  const image::Resizing resizing = HG_TRY(request.last.image.resizing());
  const std::vector<uint8_t> rest = image::narrowRows(resizing, request.last.rows);
  request.narrow.insert(request.narrow.end(), rest.data(), rest.data() + rest.size());
  return image::finishResizing(resizing, request.narrow);
}

struct JpegToResize {
  ImageToResize image;
  ArrayView<uint8_t> file;
  void declare(Fields& f) {
    image.declare(f);
    f.add("file", file);
  }
};

/// Gives no pixels where the file must be decoded whole.
Result<TypedArray<uint8_t>> resizeDraft(const JpegToResize& request) {
  return image::resizeDraft(HG_TRY(request.image.resizing()), request.file).value_or(std::vector<uint8_t>{});
}

/// Rows of 16-bit RGBA, and the levels of the image's rows so far.
struct DeepRows {
  ArrayView<uint16_t, uint8_t> rows;
  std::optional<image::Levels> levels;
  void declare(Fields& f) {
    f.add("rows", rows);
    f.add("levels", levels);
  }
};

image::Levels measureLevels(const DeepRows& band) {
  image::Levels levels = image::measureLevels(band.rows);
  if (band.levels) levels.merge(*band.levels);
  return levels;
}

TypedArray<uint8_t> toBytes(const DeepRows& band) {
  return image::toBytes(band.rows, band.levels.value_or(image::Levels{}));
}

constexpr std::array kCommands{
    command<imageHeader>("imageHeader"),     command<placeImage>("placeImage"),
    command<narrowRows>("narrowRows"),       command<finishResizing>("finishResizing"),
    command<measureLevels>("measureLevels"), command<toBytes>("toBytes"),
    command<resizeDraft>("resizeDraft"),
};

}  // namespace

Commands imageCommands() { return kCommands; }

}  // namespace hg::abi
