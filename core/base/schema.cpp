#include "base/schema.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/shape.h"

namespace hg {
namespace schema {

[[gnu::weak]] extern const bool kDescribing = false;

namespace {

const NumberType& asNumber(const Type& type) { return static_cast<const NumberType&>(type); }
const ContainerType& asContainer(const Type& type) { return static_cast<const ContainerType&>(type); }

int positionOf(const std::vector<std::string>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

Result<int> choose(const Json& json, std::string_view name, const std::vector<std::string>& names, const Place& place) {
  const int position = positionOf(names, json.string());
  if (position >= 0 && json.isString()) return position;
  return place.refuse("unknown ", name, " ", quote(json), "; ", suggest(json.string(), names));
}

/// The number that a text of nonFinite() stands for.
std::optional<double> nonFiniteNumber(const Json& json) {
  using Limits = std::numeric_limits<double>;
  for (const double number : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    if (json.isString() && json.string() == cat(number)) return number;
  }
  return {};
}

bool hasLength(size_t length, const Member& member) {
  return std::cmp_greater_equal(length, member.minLength) && std::cmp_less_equal(length, member.maxLength);
}

/// Such as " of 1 to 8 bytes", or nothing where any length will do.
std::string lengthWords(int min, int max, const char* noun) {
  if (min == max) return cat(" of ", min, noun);
  if (max < INT32_MAX) return cat(" of ", min, " to ", max, noun);
  return min > 0 ? cat(" of ", min, " or more", noun) : "";
}

/// What a message says that a member must be.
std::string expectation(const Type& type, const Member& member) {
  if (type.form == Form::flag) return "true or false";
  if (type.form == Form::record) return "an object";
  if (type.form == Form::optional) return expectation(*asContainer(type).item, member);
  if (type.form == Form::list || type.form == Form::map) {
    const ContainerType& container = asContainer(type);
    const char* noun = container.item->form == Form::number && member.choices.empty() ? " numbers" : " items";
    const int fixed = container.fixedSize;
    const bool isOpen = container.item->form == Form::json || container.item->form == Form::custom;
    return cat(type.form == Form::list ? "a list" : "an object",
               fixed > 0 ? lengthWords(fixed, fixed, noun) : lengthWords(member.minLength, member.maxLength, noun),
               isOpen ? "" : cat(", each ", expectation(*container.item, itemRules(member))));
  }
  if (!member.choices.empty()) return cat("one of ", quote(member.choices));
  if (type.form == Form::number) return rangeOf(asNumber(type), member).describe();
  return type.form == Form::text ? cat("text", lengthWords(member.minLength, member.maxLength, " bytes")) : "a value";
}

Result<> readRecord(const Json& json, void* value, const RecordType& type, Place place);

/// Stores a value that has the right form. Choices, records and custom types have messages of their own.
Result<> store(const Json& json, void* value, const Type& type, const Member& member, std::string_view name,
               const Place& place) {
  switch (type.form) {
    case Form::flag:
      *static_cast<bool*>(value) = json.boolean();
      return {};
    case Form::number:
      asNumber(type).set(value, member.choices.empty() ? nonFiniteNumber(json).value_or(json.number())
                                                       : HG_TRY(choose(json, name, member.choices, place)));
      return {};
    case Form::text:
      if (!member.choices.empty()) HG_TRY(choose(json, name, member.choices, place));
      *static_cast<std::string*>(value) = json.string();
      return {};
    case Form::json:
      *static_cast<Json*>(value) = json;
      return {};
    case Form::host:
      return {};
    case Form::record:
      return readRecord(json, value, static_cast<const RecordType&>(type), {cat(place.text, ": ", name), place.code});
    case Form::custom:
      return static_cast<const CustomType&>(type).read(value, json, name, place);
    case Form::optional:
    case Form::list:
    case Form::map:
      break;
  }
  const ContainerType& container = asContainer(type);
  std::string* key = nullptr;
  container.reset(value, type.form == Form::optional ? 1 : json.items().size());
  if (type.form == Form::optional)
    return store(json, container.at(value, 0, &key), *container.item, member, name, place);
  std::string itemName(name);
  for (size_t i = 0; i < json.items().size(); ++i) {
    void* item = container.at(value, i, &key);
    if (key != nullptr) *key = json.keys()[i];
    if (container.item->form > Form::host) itemName = cat(name, "[", key != nullptr ? quote(*key) : cat(i), "]");
    HG_TRY(store(json.items()[i], item, *container.item, member, itemName, place));
  }
  return {};
}

/// As fits(), but a wrong choice passes unless `checksChoices`.
bool hasForm(const Json& json, const Type& type, const Member& member, bool checksChoices) {
  switch (type.form) {
    case Form::flag:
      return json.isBoolean();
    case Form::number:
    case Form::text:
      if (!member.choices.empty()) return !checksChoices || positionOf(member.choices, json.string()) >= 0;
      if (type.form == Form::text) return json.isString() && hasLength(json.string().size(), member);
      return rangeOf(asNumber(type), member).holds(json) || (member.mayBeNonFinite && nonFiniteNumber(json));
    case Form::optional:
      return hasForm(json, *asContainer(type).item, member, checksChoices);
    case Form::list:
    case Form::map:
      break;
    default:
      return true;
  }
  const ContainerType& container = asContainer(type);
  if (type.form == Form::list ? !json.isArray() : !json.isObject()) return false;
  if (container.fixedSize > 0 && sizeOf(json.items()) != container.fixedSize) return false;
  if (!hasLength(json.items().size(), member)) return false;
  const Member rules = itemRules(member);
  for (const Json& item : json.items()) {
    if (!hasForm(item, *container.item, rules, checksChoices)) return false;
  }
  return true;
}

Result<> readMember(const Json& json, const Member& member, const Place& place) {
  if (hasForm(json, *member.type, member, false))
    return store(json, member.value, *member.type, member, member.name, place);
  return place.mustBe(member.name, expectation(*member.type, member), json);
}

Result<> refuseKey(const std::string& key, const Fields& fields) {
  std::vector<std::string> known;
  if (fields.tagName != nullptr) known.emplace_back(fields.tagName);
  for (const Member& member : fields.members) known.emplace_back(member.name);
  return fields.place.refuse("unknown option ", quote(key), "; ", suggest(key, known));
}

Result<> readKeys(const Json& json, const Fields& fields) {
  if (fields.others != nullptr) *fields.others = Json::object();
  for (size_t i = 0; i < json.keys().size(); ++i) {
    const std::string& key = json.keys()[i];
    bool isKnown = fields.tagName != nullptr && key == fields.tagName;
    for (const Member& member : fields.members) isKnown = isKnown || std::strcmp(key.c_str(), member.name) == 0;
    if (isKnown && !key.contains('\0')) continue;
    if (fields.others == nullptr) return refuseKey(key, fields);
    fields.others->append(key, json.items()[i]);
  }
  return {};
}

Result<> readRecord(const Json& json, void* value, const RecordType& type, Place outer) {
  Fields fields{.input = &json, .place = std::move(outer)};
  type.declare(value, fields);
  const Place& place = fields.place;
  if (!fields.tagOutcome) return fields.tagOutcome;
  if (!json.isObject() && fields.tagRule != Tag::shorthand) {
    return place.refuse("expects an object, but got ", quote(json),
                        json.isBoolean() ? "; give {} for the defaults, or leave it out" : "");
  }
  HG_TRY(readKeys(json, fields));
  for (const Member& member : fields.members) {
    const Json& given = json[member.name];
    if (!given.isNull() || (!member.isNullable && positionOf(json.keys(), member.name) >= 0)) {
      HG_TRY(readMember(given, member, place));
    } else if (member.fallback) {
      HG_TRY(readMember(*member.fallback, member, place));
    } else if (fields.isRequired(member)) {
      return place.refuse(
          member.name, " is missing; ",
          member.choices.empty() ? cat("give ", expectation(*member.type, member)) : suggest("", member.choices));
    }
  }
  return type.check == nullptr ? Result<>{} : type.check(value, place);
}

Json writeNumber(double number, const NumberType& type, const Member& member) {
  if (!member.choices.empty()) {
    return number >= 0 && number < sizeOf(member.choices) ? Json(member.choices[static_cast<size_t>(number)]) : Json();
  }
  require(type.limits.kind != Range::Kind::whole || std::abs(number) <= Range::kMaxSafeInteger,
          "a whole number is too large for JSON");
  return member.mayBeNonFinite && !std::isfinite(number) ? Json(cat(number)) : Json(number);
}

Json writeRecord(void* value, const RecordType& type) {
  Fields fields;
  type.declare(value, fields);
  Json object = Json::object();
  if (fields.tagName != nullptr) object.append(fields.tagName, fields.tagChoices[fields.picked]);
  for (const Member& member : fields.members) {
    Json json = write(member);
    const Form form = member.type->form;
    const bool hasRules = member.range || member.minLength > 0 || !member.choices.empty();
    const bool isAbsent = form == Form::host || (json.isNull() && (form == Form::optional || form == Form::custom)) ||
                          (hasRules && !fields.isRequired(member) && !fits(json, *member.type, member));
    if (!isAbsent || member.isNullable) object.append(member.name, isAbsent ? Json() : std::move(json));
  }
  for (size_t i = 0; fields.others != nullptr && i < fields.others->keys().size(); ++i) {
    object.append(fields.others->keys()[i], fields.others->items()[i]);
  }
  return object;
}

Json writeValue(void* value, const Type& type, const Member& member) {
  switch (type.form) {
    case Form::flag:
      return *static_cast<const bool*>(value);
    case Form::number:
      return writeNumber(asNumber(type).get(value), asNumber(type), member);
    case Form::text:
      return *static_cast<const std::string*>(value);
    case Form::json:
      return *static_cast<const Json*>(value);
    case Form::host:
      return {};
    case Form::record:
      return writeRecord(value, static_cast<const RecordType&>(type));
    case Form::custom:
      return static_cast<const CustomType&>(type).write(value);
    case Form::optional:
    case Form::list:
    case Form::map:
      break;
  }
  const ContainerType& container = asContainer(type);
  Json items = type.form == Form::map ? Json::object() : Json::array();
  std::string* key = nullptr;
  for (size_t i = 0; void* item = container.at(value, i, &key); ++i) {
    Json json = writeValue(item, *container.item, member);
    if (type.form == Form::optional) return json;
    key == nullptr ? items.push(std::move(json)) : items.append(*key, std::move(json));
  }
  return type.form == Form::optional ? Json() : std::move(items);
}

}  // namespace

Member itemRules(Member member) {
  member.minLength = 0;
  member.maxLength = INT32_MAX;
  return member;
}

Range rangeOf(const NumberType& type, const Member& member) {
  if (!member.range) return type.limits;
  Range range = *member.range;
  if (type.limits.kind != Range::Kind::whole) return range;
  if (range.kind == Range::Kind::aboveMin) range.min += 1;
  if (range.kind == Range::Kind::belowMax) range.max -= 1;
  return Range::whole(std::max(range.min, type.limits.min), std::min(range.max, type.limits.max));
}

bool fits(const Json& json, const Type& type, const Member& member) { return hasForm(json, type, member, true); }

Result<> read(const Json& json, void* value, const Type& type, const Place& place) {
  if (type.form == Form::record) return readRecord(json, value, static_cast<const RecordType&>(type), place);
  return readMember(json, {.name = "value", .value = value, .type = &type}, place);
}

// Reading and writing share one declare(), which is therefore not const. Writing changes nothing.
Json write(const void* value, const Type& type) { return writeValue(const_cast<void*>(value), type, {}); }
Json write(const Member& member) { return writeValue(member.value, *member.type, member); }

}  // namespace schema

std::unexpected<Error> Place::mustBe(std::string_view name, std::string_view expectation, const Json& value) const {
  return refuse(name, " must be ", expectation, ", but got ", quote(value));
}

Field Field::range(double min, double max) const { return range({min, max}); }

Field Field::range(const Range& range) const {
  member_->range = range;
  return *this;
}

Field Field::oneOf(std::initializer_list<const char*> names) const {
  member_->choices = schema::namesOf(names);
  return *this;
}

Field Field::length(int min, int max) const {
  member_->minLength = min;
  member_->maxLength = max;
  return *this;
}

Field Field::required() const {
  member_->isRequired = true;
  return *this;
}

Field Field::byDefault(const Json& value) const {
  member_->fallback = value;
  return *this;
}

Field Field::nullable() const {
  member_->isNullable = true;
  return *this;
}

Field Field::nonFinite() const {
  member_->mayBeNonFinite = true;
  return *this;
}

Field Fields::add(const char* name, void* value, const schema::Type* type) {
  // Every call of a command declares its fields, and moving them as the list grows would cost more than reading them.
  if (members.empty()) members.reserve(12);
  return Field(members.emplace_back(name, value, type));
}

bool Fields::isRequired(const schema::Member& member) const {
  const schema::Form form = member.type->form;
  const bool mayBeAbsent = form == schema::Form::optional || form == schema::Form::host;
  return member.isRequired || (requiresAll && !mayBeAbsent && !member.fallback && !member.isNullable);
}

int Fields::pick(const char* name, int current, std::vector<std::string> choices, Tag rule) {
  require(tagName == nullptr, "an object has two tags");
  tagName = name;
  tagChoices = std::move(choices);
  tagRule = rule;
  if (picked < 0) picked = current;
  if (input != nullptr) tagOutcome = readTag();
  return picked;
}

Result<> Fields::readTag() {
  const bool isShort = tagRule == Tag::shorthand && input->isString();
  if (!isShort && !input->isObject()) {
    const bool isKnown = schema::positionOf(tagChoices, input->string()) >= 0;
    return place.refuse("expects an object, but got ", quote(*input),
                        isKnown ? cat("; write { ", tagName, ": ", quote(*input), " }") : "");
  }
  if (isShort || schema::positionOf(input->keys(), tagName) >= 0) {
    picked = HG_TRY(schema::choose(isShort ? *input : (*input)[tagName], tagName, tagChoices, place));
  } else if (tagRule != Tag::optional) {
    return place.refuse(tagName, " is missing; ", suggest("", tagChoices));
  }
  place.text += cat(" (", tagChoices[picked], ")");
  return {};
}

}  // namespace hg
