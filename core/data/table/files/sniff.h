// Tells what a file is from its first bytes, and refuses by name a format that is not read.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace hg::sheet {

enum class Container : uint8_t { text, gzip, zip, parquet };
inline constexpr std::array<std::string_view, 4> kContainerNames = {"text", "gzip", "zip", "parquet"};

enum class Format : uint8_t { csv, xlsx, json, jsonl, arff, parquet };
inline constexpr std::array<std::string_view, 6> kFormatNames = {"csv", "xlsx", "json", "jsonl", "arff", "parquet"};

/// Takes a file's first few hundred bytes.
Result<Container> containerOf(std::string_view start);

/// What a byte order mark says, or the zeros that UTF-16 has beside Latin letters.
std::optional<std::string> evidentEncoding(std::string_view start);

/// Takes the start of a decoded text.
Result<Format> formatOfText(std::string_view start);

/// Refuses a zip that is some program's document, by the paths in it.
Result<> checkArchive(std::span<const std::string> paths);

}  // namespace hg::sheet
