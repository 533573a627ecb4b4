#include "base/json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <span>

#define JSON_NOEXCEPTION
#define JSON_NO_IO
#include <nlohmann/json.hpp>

namespace hg {

static_assert(NLOHMANN_JSON_VERSION_MAJOR == 3 && NLOHMANN_JSON_VERSION_MINOR >= 11,
              "needs nlohmann/json 3.11 or later");

/// Builds a Json from the events of the library's SAX interface, which fixes the public names. False ends the parse.
class JsonReader {
 public:
  explicit JsonReader(int maxValues) : maxValues_(maxValues) {}

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_array(size_t /*size*/) { return open(Json::array()); }
  bool start_object(size_t /*size*/) { return open(Json::object()); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool key(std::string& key) {
    auto& [json, laterKeys] = open_.back();
    const auto first = std::span(json.keys_).first(std::min(json.keys_.size(), kListedKeys));
    if (std::ranges::contains(first, key) || (first.size() == kListedKeys && !laterKeys.insert(key).second))
      return refuse(fail("invalidJson", "the key \"", key, "\" appears twice"));
    json.keys_.push_back(key);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) {
    return refuse(fail("invalidJson", "the JSON is malformed at byte ", position));
  }

  Result<Json> document;

 private:
  /// So few keys are quicker to go through than to put in a set.
  static constexpr size_t kListedKeys = 16;

  struct Container {
    Json json;
    std::set<std::string> laterKeys = {};
  };

  bool refuse(std::unexpected<Error> error) {
    document = std::move(error);
    return false;
  }

  bool count() {
    return values_++ < maxValues_ || refuse(fail("invalidJson", "the JSON has more than ", maxValues_, " values"));
  }
  bool add(Json value) { return count() && place(std::move(value)); }

  bool place(Json&& value) {
    if (open_.empty()) {
      *document = std::move(value);
    } else {
      open_.back().json.push(std::move(value));
    }
    return true;
  }

  bool open(Json container) {
    if (!count()) return false;
    if (open_.size() == Json::kMaxDepth)
      return refuse(fail("invalidJson", "the JSON nests deeper than ", Json::kMaxDepth, " levels"));
    open_.push_back({std::move(container)});
    return true;
  }

  bool close() {
    Json container = std::move(open_.back().json);
    open_.pop_back();
    return place(std::move(container));
  }

  /// The arrays and objects that have begun and not ended, outermost first.
  std::vector<Container> open_;
  int maxValues_;
  int values_ = 0;
};

namespace {

void appendQuoted(std::string& out, std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  out += '"';
  // Text that needs no escape is copied in one piece.
  const char* plain = text.data();
  for (const char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x20 && c != '"' && c != '\\') continue;
    out.append(plain, static_cast<size_t>(&c - plain));
    out += byte >= 0x20 ? cat('\\', c) : c == '\n' ? "\\n" : cat("\\u00", kHex[byte / 16], kHex[byte % 16]);
    plain = &c + 1;
  }
  out += text.substr(static_cast<size_t>(plain - text.data()));
  out += '"';
}

void appendJson(std::string& out, const Json& value) {
  if (value.isString()) {
    appendQuoted(out, value.string());
  } else if (value.isBoolean()) {
    out += value.boolean() ? "true" : "false";
  } else if (value.isNumber() && std::isfinite(value.number())) {
    out += cat(value.number());
  } else if (value.isArray() || value.isObject()) {
    out += value.isArray() ? '[' : '{';
    for (size_t i = 0; i < value.items().size(); ++i) {
      if (i > 0) out += ',';
      if (value.isObject()) {
        appendQuoted(out, value.keys()[i]);
        out += ':';
      }
      appendJson(out, value.items()[i]);
    }
    out += value.isArray() ? ']' : '}';
  } else {
    out += "null";
  }
}

/// The library's public dump() prints with this routine too, but would add 3 KB to the download. std::to_chars adds
/// more.
template <class Number>
std::string printNumber(Number value) {
  std::array<char, 64> text{};
  return {text.data(), nlohmann::detail::to_chars(text.data(), text.data() + text.size(), value)};
}

}  // namespace

std::string shortestDecimal(double value) { return printNumber(value); }
std::string shortestDecimal(float value) { return printNumber(value); }

Json::Json() = default;
Json::Json(bool value) : kind_(Kind::boolean), number_(value ? 1 : 0) {}
Json::Json(double value) : kind_(Kind::number), number_(value) {}
Json::Json(const char* value) : Json(std::string_view(value)) {}
Json::Json(const std::string& value) : Json(std::string_view(value)) {}
Json::Json(std::string_view value) : kind_(Kind::string), string_(value) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array() {
  Json value;
  value.kind_ = Kind::array;
  return value;
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json value;
  value.kind_ = Kind::object;
  for (const auto& [key, member] : members) value.set(key, member);
  return value;
}

Result<Json> Json::parse(std::string_view text, int maxValues) {
  JsonReader reader(maxValues);
  nlohmann::json::sax_parse(text.begin(), text.end(), &reader);
  return std::move(reader.document);
}

std::string Json::dump() const {
  std::string out;
  appendJson(out, *this);
  return out;
}

int Json::integer() const {
  using Limits = std::numeric_limits<int>;
  return std::isnan(number()) ? 0 : static_cast<int>(std::clamp<double>(number(), Limits::min(), Limits::max()));
}

const Json& Json::operator[](std::string_view key) const {
  static const Json kMissing;
  const auto found = std::ranges::find(keys_, key);
  return found == keys_.end() ? kMissing : items_[static_cast<size_t>(found - keys_.begin())];
}

void Json::push(Json item) { items_.push_back(std::move(item)); }

void Json::set(std::string_view key, Json value) {
  const auto found = std::ranges::find(keys_, key);
  if (found != keys_.end()) {
    items_[static_cast<size_t>(found - keys_.begin())] = std::move(value);
  } else {
    append(key, std::move(value));
  }
}

void Json::append(std::string_view key, Json value) {
  // Every command's reply is built here, and growing from one member would cost more than the members do.
  if (keys_.empty()) {
    keys_.reserve(8);
    items_.reserve(8);
  }
  keys_.emplace_back(key);
  items_.push_back(std::move(value));
}

}  // namespace hg
