#include "data/image/paths.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace hg::image {
namespace {

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// At least some browser decodes each of these.
constexpr std::string_view kDecodable = "png apng jpg jpeg jpe jfif webp heic heif avif gif bmp tif tiff";

struct Format {
  const char* name;
  const char* extensions;
};

constexpr std::array kUndecodable{
    Format{"DICOM", "dcm dicom ima"},
    Format{"Camera RAW", "raw dng cr2 cr3 nef arw orf rw2 raf pef srw"},
    Format{"NIfTI", "nii"},
    Format{"FITS", "fits fts"},
    Format{"Netpbm", "pbm pgm ppm pnm"},
    Format{"JPEG 2000", "jp2 j2k"},
    Format{"JPEG XL", "jxl"},
    Format{"OpenEXR", "exr"},
    Format{"Photoshop's PSD", "psd"},
    Format{"SVG", "svg"},
    Format{"A microscope's own format", "czi nd2 lif svs ndpi"},
};

const Format* undecodableFormatOf(std::string_view path) {
  const std::string extension = extensionOf(path.ends_with(".gz") ? withoutExtension(path) : path);
  for (const Format& format : kUndecodable) {
    if (isOneOf(extension, format.extensions)) return &format;
  }
  return nullptr;
}

}  // namespace

std::string_view folderOf(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }
std::string_view baseNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string extensionOf(std::string_view path) {
  const size_t dot = path.rfind('.');
  const std::string end = dot == std::string_view::npos ? "" : lowerAscii(path.substr(dot + 1));
  const bool isExtension = end.size() >= 2 && end.size() <= 5 && isLower(end[0]) &&
                           std::ranges::all_of(end, [](char c) { return isLower(c) || isDigit(c); });
  return isExtension ? end : "";
}

std::string_view withoutExtension(std::string_view path) {
  return extensionOf(path).empty() ? path : path.substr(0, path.rfind('.'));
}

std::string lowerAscii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string> wordsOf(std::string_view name) {
  const auto isLetter = [](char c) { return isUpper(c) || isLower(c) || static_cast<unsigned char>(c) >= 0x80; };
  std::vector<std::string> words;
  for (size_t start = 0, end = 1; start < name.size(); start = end++) {
    if (!isLetter(name[start])) continue;
    while (end < name.size() && isLetter(name[end]) && (!isUpper(name[end]) || !isLower(name[end - 1]))) ++end;
    words.push_back(lowerAscii(name.substr(start, end - start)));
  }
  return words;
}

bool isOneOf(std::string_view word, std::string_view list) {
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

bool hasWordOf(std::span<const std::string> words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return isOneOf(word, list); });
}

bool looksLikeImage(std::string_view path) {
  return isOneOf(extensionOf(path), kDecodable) || undecodableFormatOf(path) != nullptr;
}

std::string cannotDecode(std::string_view format) {
  return cat(format, " cannot be decoded here; save it as a PNG, which may have 16 bits, or as a JPEG");
}

std::string whyUnreadable(std::string_view path) {
  const std::string extension = extensionOf(path);
  if (extension.empty() || isOneOf(extension, kDecodable)) return "";
  const Format* format = undecodableFormatOf(path);
  return format == nullptr ? "the name is not that of an image" : cannotDecode(format->name);
}

std::string_view roboflowSourceOf(std::string_view path) {
  const std::string_view name = baseNameOf(path);
  const size_t mark = name.find(".rf.");
  return mark == std::string_view::npos ? "" : name.substr(0, mark);
}

}  // namespace hg::image
