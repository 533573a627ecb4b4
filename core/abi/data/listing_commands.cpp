// The commands that say which files are images, and how they are to be read. They keep nothing.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "base/shape.h"
#include "data/image/paths.h"
#include "data/photos/backbones.h"
#include "data/photos/layout.h"
#include "data/photos/set.h"

namespace hg::abi {
namespace {

using Paths = std::vector<std::string>;
using Text = ArrayView<char, uint8_t>;

std::vector<int> findImages(const Paths& paths) {
  std::vector<int> images;
  for (int i = 0; i < sizeOf(paths); ++i) {
    if (image::looksLikeImage(paths[i])) images.push_back(i);
  }
  return images;
}

std::vector<std::string> whyUnreadable(const Paths& paths) {
  std::vector<std::string> reasons;
  for (const std::string& path : paths) reasons.push_back(image::whyUnreadable(path));
  return reasons;
}

struct Source {
  Paths paths;
  bool isArchive = false;
  void declare(Fields& f) {
    f.add("paths", paths);
    f.add("isArchive", isArchive);
  }
};

bool holdsPhotos(const Source& source) { return photos::holdsPhotos(source.paths, source.isArchive); }

struct PhotosToRead {
  int photos = 0;
  bool hasBackbone = false;
  std::optional<int> size;
  std::optional<std::string> fit;
  std::optional<bool> keepPixels;
  void declare(Fields& f) {
    f.add("photos", photos);
    f.add("hasBackbone", hasBackbone);
    f.add("size", size);
    f.add("fit", fit).oneOf(image::kFits);
    f.add("keepPixels", keepPixels);
  }
};

struct Reading {
  image::Rule resize;
  bool keepPixels = false;
  void declare(Fields& f) {
    f.add("resize", resize);
    f.add("keepPixels", keepPixels);
  }
};

Result<Reading> planReading(const PhotosToRead& request) {
  const image::Rule rule = photos::ruleFor(request.hasBackbone, request.size, request.fit);
  return Reading{rule,
                 HG_TRY(photos::keepsPixels(request.photos, rule.width, request.hasBackbone, request.keepPixels))};
}

struct Published {
  std::string name;
  std::string revision;
  int bytes = 0;
  std::string sha256;
  int features = 0;
  void declare(Fields& f) {
    f.add("name", name);
    f.add("revision", revision);
    f.add("bytes", bytes);
    f.add("sha256", sha256);
    f.add("features", features);
  }
};

/// By its name, or by the start of a file of its weights. With neither it is the default.
struct WantedBackbone {
  std::optional<std::string> name;
  std::optional<Text> start;
  void declare(Fields& f) {
    f.add("name", name);
    f.add("start", start);
  }
};

Result<Published> findBackbone(const WantedBackbone& wanted) {
  const photos::Backbone* found = wanted.name ? photos::backboneNamed(*wanted.name) : &photos::kDefaultBackbone;
  if (wanted.start) found = HG_TRY(photos::identifyBackbone({wanted.start->data(), wanted.start->size()}));
  if (found == nullptr) return fail("invalidOption", "backbone must be what loadBackbone resolves with");
  return Published{found->name, found->revision, found->bytes, found->sha256, found->features};
}

constexpr std::array kCommands{
    command<findImages>("findImages"),   command<whyUnreadable>("whyUnreadable"), command<holdsPhotos>("holdsPhotos"),
    command<planReading>("planReading"), command<findBackbone>("findBackbone"),
};

}  // namespace

Commands listingCommands() { return kCommands; }

}  // namespace hg::abi
