// The events of an XML document, which the host has parsed. src/data/table/read-xlsx.ts is the other side.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/table/cells.h"

namespace hg::sheet {

struct XmlEvent {
  enum class Kind : char { open = '<', close = '/', text = '"' };

  Kind kind = Kind::text;
  /// An element's name without its prefix, or the text.
  std::string_view name;
  /// Names and values in turn, each after a mark.
  std::string_view attributes;

  /// Takes one off the front of the host's list.
  static XmlEvent take(const char*& at, const char* end);

  [[gnu::always_inline]] bool opens(std::string_view element) const {
    return kind == Kind::open && isSame(name, element);
  }
  [[gnu::always_inline]] bool closes(std::string_view element) const {
    return kind == Kind::close && isSame(name, element);
  }
  /// By its name without a prefix. It is empty if there is none.
  std::string_view attribute(std::string_view wanted) const;
  int integer(std::string_view wanted, int fallback = 0) const;
  bool flag(std::string_view wanted) const { return attribute(wanted) == "1" || attribute(wanted) == "true"; }
};

/// Gathers the text of a cell or a shared string, without its phonetic guide.
class CellText {
 public:
  void add(const XmlEvent& event);
  /// Gives the trimmed text so far, and starts again.
  std::string take();

 private:
  std::string text_;
  bool isInText_ = false;
  bool isInGuide_ = false;
};

}  // namespace hg::sheet
