#include "base/json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#define JSON_NOEXCEPTION
#define JSON_NO_IO
#include <nlohmann/json.hpp>

namespace hg {

/// Builds a Json from the library's tokens. Its parser would also link printf and exceptions, for messages that we
/// drop.
class JsonReader {
 public:
  JsonReader(std::string_view text, int maxValues)
      : lexer_(nlohmann::detail::input_adapter(text.begin(), text.end())), maxValues_(maxValues) {}

  Result<Json> document() {
    Json root = HG_TRY(value(lexer_.scan(), 0));
    if (lexer_.scan() != Token::end_of_input) return malformed();
    return root;
  }

 private:
  using Input = decltype(nlohmann::detail::input_adapter(std::string_view().begin(), std::string_view().end()));
  using Lexer = nlohmann::detail::lexer<nlohmann::json, Input>;
  using Token = Lexer::token_type;

  Result<Json> value(Token token, int depth) {
    if (values_++ == maxValues_) return fail("invalidJson", "the JSON has more than ", maxValues_, " values");
    switch (token) {
      case Token::literal_null:
        return Json();
      case Token::literal_true:
        return Json(true);
      case Token::literal_false:
        return Json(false);
      case Token::value_string:
        return Json(lexer_.get_string());
      case Token::value_integer:
        return Json(lexer_.get_number_integer());
      case Token::value_unsigned:
        return Json(lexer_.get_number_unsigned());
      case Token::value_float:
        if (!std::isfinite(lexer_.get_number_float())) return malformed();
        return Json(lexer_.get_number_float());
      case Token::begin_array:
        return container(Json::array(), Token::end_array, depth);
      case Token::begin_object:
        return container(Json::object(), Token::end_object, depth);
      default:
        return malformed();
    }
  }

  Result<Json> container(Json json, Token end, int depth) {
    if (depth == Json::kMaxDepth) return fail("invalidJson", "the JSON nests deeper than ", depth, " levels");
    std::set<std::string> seen;
    for (Token token = lexer_.scan(); token != end; token = lexer_.scan()) {
      if (!json.items().empty()) {
        if (token != Token::value_separator) return malformed();
        token = lexer_.scan();
      }
      if (json.isObject()) {
        if (token != Token::value_string) return malformed();
        const std::string& key = json.keys_.emplace_back(lexer_.get_string());
        if (!seen.insert(key).second) return fail("invalidJson", "the key \"", key, "\" appears twice");
        if (lexer_.scan() != Token::name_separator) return malformed();
        token = lexer_.scan();
      }
      json.push(HG_TRY(value(token, depth + 1)));
    }
    return json;
  }

  std::unexpected<Error> malformed() const {
    return fail("invalidJson", "the JSON is malformed at byte ", lexer_.get_position().chars_read_total);
  }

  Lexer lexer_;
  int maxValues_;
  int values_ = 0;
};

namespace {

void appendQuoted(std::string& out, std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20) {
      out += c == '\n' ? "\\n" : cat("\\u00", kHex[byte / 16], kHex[byte % 16]);
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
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

template <class Number>
std::string printNumber(Number value) {
  std::array<char, 64> text{};
  return {text.data(), nlohmann::detail::to_chars(text.data(), text.data() + text.size(), value)};
}

}  // namespace

// The parser's library also holds the one compact routine for printing numbers.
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

Result<Json> Json::parse(std::string_view text, int maxValues) { return JsonReader(text, maxValues).document(); }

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
  keys_.emplace_back(key);
  items_.push_back(std::move(value));
}

}  // namespace hg
