#include "base/options.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/shape.h"

namespace hg {
namespace {

constexpr size_t kMaxQuotedBytes = 80;
constexpr size_t kMaxListedNames = 24;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Levenshtein's distance, blind to case.
int editDistance(std::string_view a, std::string_view b) {
  std::vector<int> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    int diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int replace = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
      diagonal = std::exchange(costs[j + 1], std::min({replace, costs[j] + 1, costs[j + 1] + 1}));
    }
  }
  return costs.back();
}

/// The longest known name inside a longer one, as "kernel" is in "kernelSize".
const std::string* longestInside(std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t kShortestWord = 4;
  const std::string* longest = nullptr;
  for (const std::string& word : known) {
    if (word.size() < (longest != nullptr ? longest->size() : kShortestWord)) continue;
    if (!std::ranges::search(name, word, {}, lower, lower).empty()) longest = &word;
  }
  return longest;
}

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

bool Range::holds(const Json& value) const {
  const double number = value.number();
  if (!value.isNumber() || number < min || number > max) return false;
  if (kind == Kind::aboveMin) return number > min;
  if (kind == Kind::belowMax) return number < max;
  return kind == Kind::closed || number == std::floor(number);
}

std::string Range::describe() const {
  if (kind == Kind::aboveMin) return cat("a finite number above ", min);
  if (kind == Kind::belowMax) return cat("a number of at least ", min, " and below ", max);
  const char* noun = kind == Kind::whole ? "a whole number" : "a finite number";
  return max >= kMaxSafeInteger ? cat(noun, " of at least ", min) : cat(noun, " from ", min, " to ", max);
}

std::string quote(const Json& value) {
  std::string text = value.dump();
  if (text.size() <= kMaxQuotedBytes) return text;
  size_t end = kMaxQuotedBytes;
  while (end > 0 && (static_cast<uint8_t>(text[end]) & 0xc0U) == 0x80) --end;  // Not inside a UTF-8 character.
  return cat(text.substr(0, end), "...");
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  name = name.substr(0, 2 * kMaxQuotedBytes);
  const std::string* nearest = nullptr;
  int least = std::max(2, sizeOf(name) / 3) + 1;
  std::vector<std::string> listed;
  for (const std::string& candidate : known) {
    const int distance = editDistance(name, candidate);
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
    if (listed.size() < kMaxListedNames) listed.push_back(quote(candidate));
  }
  if (nearest == nullptr) nearest = longestInside(name, known);
  if (nearest != nullptr) return cat("did you mean ", quote(*nearest), "?");
  return cat("use one of ", join(listed, ", "), listed.size() < known.size() ? ", ..." : "");
}

Options::Options(const Json& object, std::string place, std::string_view code)
    : object_(&object), place_(std::move(place)), code_(code) {}

bool Options::has(std::string_view name) {
  if (!contains(known_, name)) known_.emplace_back(name);
  return contains(object_->keys(), name);
}

const Json& Options::raw(std::string_view name) {
  has(name);
  return (*object_)[name];
}

double Options::number(std::string_view name, Range range, std::optional<double> fallback) {
  if (!has(name) && fallback) return *fallback;
  if (range.holds(raw(name))) return raw(name).number();
  expect(name, range.describe());
  return range.min;
}

int Options::integer(std::string_view name, int min, int max, std::optional<int> fallback) {
  return static_cast<int>(number(name, Range::whole(min, max), fallback));
}

std::vector<double> Options::numbers(std::string_view name, Range range, int maxCount) {
  const Json& list = raw(name);
  std::vector<double> values;
  for (const Json& item : list.items()) {
    if (range.holds(item)) values.push_back(item.number());
  }
  if (list.isArray() && !values.empty() && values.size() == list.items().size() && sizeOf(values) <= maxCount) {
    return values;
  }
  expect(name, cat("a list of 1 to ", maxCount, " numbers, each ", range.describe()));
  return {};
}

bool Options::flag(std::string_view name, bool fallback) {
  if (!has(name)) return fallback;
  if (!raw(name).isBoolean()) expect(name, "true or false");
  return raw(name).boolean();
}

std::string Options::text(std::string_view name, int maxBytes, std::string fallback) {
  if (!has(name)) return fallback;
  const std::string& value = raw(name).string();
  if (!value.empty() && sizeOf(value) <= maxBytes) return value;
  expect(name, cat("text of 1 to ", maxBytes, " bytes"));
  return fallback;
}

Result<int> Options::choice(std::string_view name, const std::vector<std::string>& names) {
  if (contains(names, object_->string())) {
    return refuse("expects an object, but got ", quote(*object_), "; write { ", name, ": ", quote(*object_), " }");
  }
  HG_TRY(checkIsObject());
  if (!has(name)) return refuse(name, " is missing; ", suggest("", names));
  const Json& value = raw(name);
  const auto found = std::ranges::find(names, value.string());
  if (found == names.end()) return refuse("unknown ", name, " ", quote(value), "; ", suggest(value.string(), names));
  return static_cast<int>(found - names.begin());
}

void Options::expect(std::string_view name, std::string_view expectation) {
  if (!problem_.empty()) return;
  problem_ = has(name) ? cat(name, " must be ", expectation, ", but got ", quote(raw(name)))
                       : cat(name, " is missing; give ", expectation);
}

Result<> Options::finish() const {
  if (object_->isBoolean()) {
    return refuse("expects an object, but got ", quote(*object_), "; give {} for the defaults, or leave it out");
  }
  HG_TRY(checkIsObject());
  for (const std::string& key : object_->keys()) {
    if (!contains(known_, key)) return refuse("unknown option ", quote(key), "; ", suggest(key, known_));
  }
  if (!problem_.empty()) return refuse(problem_);
  return {};
}

Result<> Options::checkIsObject() const {
  if (!object_->isObject()) return refuse("expects an object, but got ", quote(*object_));
  return {};
}

}  // namespace hg
