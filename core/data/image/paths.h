// What the path of a file among images says. A path has forward slashes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg::image {

using Paths = std::span<const std::string>;

/// With its last slash, or empty.
std::string_view folderOf(std::string_view path);
std::string_view baseNameOf(std::string_view path);
/// In lower case and without its dot. A number, as in "cat.12", is no extension.
std::string extensionOf(std::string_view path);
std::string_view withoutExtension(std::string_view path);
inline std::string_view stemOf(std::string_view path) { return withoutExtension(baseNameOf(path)); }
/// Where the name of the folder that starts at `start` ends, after its slash. It is 0 if no folder starts there.
inline size_t folderEnd(std::string_view path, size_t start) { return path.find('/', start) + 1; }

std::string lowerAscii(std::string_view text);
/// A name's words in lower case, without its digits: "seg_train", "SegTrain" and "seg train 2" have the same two.
std::vector<std::string> wordsOf(std::string_view name);
/// `list` has a space between each two words.
bool isOneOf(std::string_view word, std::string_view list);
bool hasWordOf(std::span<const std::string> words, std::string_view list);

/// Whether the extension is that of an image, even of one that nothing here decodes.
bool looksLikeImage(std::string_view path);
/// The words for a format that nothing here decodes.
std::string cannotDecode(std::string_view format);
/// Why a file is passed over unread, or empty. One with no extension may be an image.
std::string whyUnreadable(std::string_view path);

/// The picture that Roboflow made this one from, as "cat_jpg" for "cat_jpg.rf.HASH.jpg", or else empty.
std::string_view roboflowSourceOf(std::string_view path);

/// Roboflow's table of classes. Each column after the first is a class, whatever its name.
inline bool isRoboflowClasses(std::string_view path) { return baseNameOf(path) == "_classes.csv"; }

}  // namespace hg::image
