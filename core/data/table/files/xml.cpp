#include "data/table/files/xml.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "data/table/cells.h"

namespace hg::sheet {
namespace {

constexpr char kFieldMark = '\x1f';
constexpr char kEventEnd = '\x1e';

/// Names and values are a few bytes long, for which a loop is faster than a call.
[[gnu::always_inline]] inline std::string_view takeUpTo(const char*& at, const char* end, char mark) {
  const char* const start = at;
  while (at != end && *at != mark) ++at;
  return {start, at == end ? at : at++};
}

[[gnu::always_inline]] inline std::string_view withoutPrefix(std::string_view name) {
  const char* at = name.data();
  const char* const end = at + name.size();
  return takeUpTo(at, end, ':').size() == name.size() ? name : std::string_view(at, end);
}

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

XmlEvent XmlEvent::take(const char*& at, const char* end) {
  const auto kind = static_cast<Kind>(*at++);
  const std::string_view body = takeUpTo(at, end, kEventEnd);
  if (kind == Kind::text) return {kind, body};
  const char* rest = body.data();
  const char* const stop = rest + body.size();
  const std::string_view name = withoutPrefix(takeUpTo(rest, stop, kFieldMark));
  return {kind, name, {rest, stop}};
}

std::string_view XmlEvent::attribute(std::string_view wanted) const {
  for (const char *at = attributes.data(), *end = at + attributes.size(); at != end;) {
    const std::string_view key = takeUpTo(at, end, kFieldMark);
    const std::string_view value = takeUpTo(at, end, kFieldMark);
    if (isSame(withoutPrefix(key), wanted)) return value;
  }
  return {};
}

int XmlEvent::integer(std::string_view wanted, int fallback) const {
  const std::string_view text = attribute(wanted);
  if (!text.empty()) std::from_chars(text.data(), text.data() + text.size(), fallback);
  return fallback;
}

void CellText::add(const XmlEvent& event) {
  if (event.kind == XmlEvent::Kind::text) {
    if (isInText_) text_.append(event.name);
    return;
  }
  if (isSame(event.name, "rPh")) isInGuide_ = event.kind == XmlEvent::Kind::open;
  isInText_ = event.opens("v") || (event.opens("t") && !isInGuide_);
}

std::string CellText::take() {
  if (text_.contains('_')) text_ = unescaped(text_);
  std::string text(trim(text_));
  text_.clear();
  return text;
}

}  // namespace hg::sheet
