#include "data/table/files/xml.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "data/table/cells.h"

namespace hg::sheet {
namespace {

constexpr char kFieldMark = '\x1f';
constexpr char kEventEnd = '\x1e';

std::string_view takeUpTo(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view withoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// A character of the basic plane. Controls could be taken for marks, and are spaces.
void appendUtf8(std::string& text, unsigned code) {
  if (code >= 0xd800 && code < 0xe000) code = 0xfffd;
  if (code >= 0x800) {
    text.push_back(static_cast<char>(0xe0U | (code >> 12U)));
    text.push_back(static_cast<char>(0x80U | ((code >> 6U) & 0x3fU)));
  } else if (code >= 0x80) {
    text.push_back(static_cast<char>(0xc0U | (code >> 6U)));
  }
  const bool isControl = code < ' ' && code != '\t' && code != '\n' && code != '\r';
  text.push_back(isControl ? ' ' : static_cast<char>(code < 0x80 ? code : 0x80U | (code & 0x3fU)));
}

/// A workbook writes the characters that XML forbids as _x000D_.
std::string unescaped(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned code = 0;
    const char* const digits = text.data() + i + 2;
    if (text[i] == '_' && i + 6 < text.size() && text[i + 1] == 'x' && text[i + 6] == '_' &&
        std::from_chars(digits, digits + 4, code, 16).ptr == digits + 4) {
      appendUtf8(out, code);
      i += 6;
    } else {
      out.push_back(text[i]);
    }
  }
  return out;
}

}  // namespace

XmlEvent XmlEvent::take(std::string_view& events) {
  const auto kind = static_cast<Kind>(events.front());
  std::string_view rest = takeUpTo(events, kEventEnd).substr(1);
  if (kind == Kind::text) return {kind, rest};
  const std::string_view name = withoutPrefix(takeUpTo(rest, kFieldMark));
  return {kind, name, rest};
}

std::string_view XmlEvent::attribute(std::string_view wanted) const {
  for (std::string_view rest = attributes; !rest.empty();) {
    const std::string_view key = takeUpTo(rest, kFieldMark);
    const std::string_view value = takeUpTo(rest, kFieldMark);
    if (withoutPrefix(key) == wanted) return value;
  }
  return {};
}

int XmlEvent::integer(std::string_view wanted, int fallback) const {
  const std::string_view text = attribute(wanted);
  std::from_chars(text.data(), text.data() + text.size(), fallback);
  return fallback;
}

void CellText::add(const XmlEvent& event) {
  if (event.kind == XmlEvent::Kind::text) {
    if (isInText_) text_.append(event.name);
    return;
  }
  if (event.name == "rPh") isInGuide_ = event.kind == XmlEvent::Kind::open;
  isInText_ = event.opens("v") || (event.opens("t") && !isInGuide_);
}

std::string CellText::take() {
  const std::string text = std::exchange(text_, {});
  return std::string(trim(text.contains('_') ? unescaped(text) : text));
}

}  // namespace hg::sheet
