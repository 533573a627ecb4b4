// A zip of tables: which of its files to read, and how they join.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/table/section.h"
#include "data/table/store.h"

namespace hg::sheet {

/// A file in a zip, with its inflated size.
struct Entry {
  std::string name;
  double size = 0;
  void declare(Fields& f);
};

enum class GivenPart : uint8_t { train, validation, test };

/// One of the files that a table was joined from.
struct JoinedFile {
  std::string name;
  int rows = 0;
  std::optional<GivenPart> part;
  void declare(Fields& f);
};

class Archive {
 public:
  /// Chooses the files to read. If the option sheet names one, it is marked as spent.
  static Result<Archive> open(std::span<const Entry> entries, LayoutOptions& options);

  /// Positions among the entries, in the order in which to read them.
  const std::vector<int>& wanted() const { return wanted_; }
  /// Takes a table for each wanted file, and joins those that have the columns of the main one.
  Result<RawTable> join(std::span<RawTable> tables);

  /// The paths of all that look like tables.
  const std::vector<std::string>& names() const { return names_; }
  /// Those that were joined.
  const std::vector<JoinedFile>& files() const { return files_; }

 private:
  std::vector<std::string> names_;
  std::vector<int> wanted_;
  std::vector<JoinedFile> files_;
  bool isAsked_ = false;
};

}  // namespace hg::sheet
