#include "base/options.h"

#include <algorithm>
#include <utility>

#include "base/shape.h"

namespace hg {
namespace {

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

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
