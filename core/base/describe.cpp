#include "base/describe.h"

#include <optional>

#include "base/shape.h"

namespace hg::schema {
namespace {

void addNotes(Json& description, const char* help, const char* hint) {
  if (help != nullptr) description.set("help", help);
  if (hint == nullptr) return;
  const Result<Json> parsed = Json::parse(hint);
  require(parsed.has_value(), "a hint is not JSON");
  description.set("hint", *parsed);
}

void addTitle(Json& description, const std::optional<Fields::Title>& title) {
  if (!title) return;
  if (title->name != nullptr) description.set("title", title->name);
  addNotes(description, title->help, title->hint);
}

Json describeNumber(const NumberType& type, const Member& member) {
  const Range range = rangeOf(type, member);
  Json description = Json::object({{"form", "number"}, {"whole", range.kind == Range::Kind::whole}});
  const auto isBound = [](double end) { return end > -INT32_MAX && end < INT32_MAX; };
  if (member.range && isBound(range.min))
    description.set(range.kind == Range::Kind::aboveMin ? "above" : "min", range.min);
  if (member.range && isBound(range.max))
    description.set(range.kind == Range::Kind::belowMax ? "below" : "max", range.max);
  if (member.mayBeNonFinite) description.set("nonFinite", true);
  return description;
}

Json withLength(Json description, int min, int max) {
  if (min > 0) description.set("minLength", min);
  if (max < INT32_MAX) description.set("maxLength", max);
  return description;
}

/// What a field is when it is left out, or null if it is then simply not given.
Json defaultOf(const Member& member) {
  if (member.fallback) return *member.fallback;
  if (member.type->form == Form::record) return {};
  const Json value = write(member);
  return fits(value, *member.type, member) ? value : Json();
}

}  // namespace

Json Describer::describe(void* value, const Type& type, const Member& member) {
  switch (type.form) {
    case Form::flag:
      return Json::object({{"form", "flag"}});
    case Form::number:
    case Form::text:
      if (!member.choices.empty()) return Json::object({{"form", "choice"}, {"choices", member.choices}});
      if (type.form == Form::number) return describeNumber(static_cast<const NumberType&>(type), member);
      return withLength(Json::object({{"form", "text"}}), member.minLength, member.maxLength);
    case Form::json:
    case Form::host:
      return Json::object({{"form", "other"}, {"typeScript", "unknown"}});
    case Form::custom:
      return Json::object({{"form", "other"}, {"typeScript", static_cast<const CustomType&>(type).typeScript()}});
    case Form::record:
      return describeRecord(value, static_cast<const RecordType&>(type));
    case Form::optional:
    case Form::list:
    case Form::map:
      break;
  }
  const auto& container = static_cast<const ContainerType&>(type);
  if (type.form == Form::optional) return describe(nullptr, *container.item, member);
  const Json item = describe(nullptr, *container.item, itemRules(member));
  const Json description = Json::object({{"form", type.form == Form::list ? "list" : "map"}, {"item", item}});
  const int fixed = container.fixedSize;
  return fixed > 0 ? withLength(description, fixed, fixed)
                   : withLength(description, member.minLength, member.maxLength);
}

Json Describer::describeRecord(void* value, const RecordType& type) {
  Fields fields;
  type.declare(value, fields);
  const char* title = fields.titles[0] ? fields.titles[0]->name : nullptr;
  const Json reference = Json::object({{"form", "reference"}, {"title", title != nullptr ? title : ""}});
  if (title != nullptr) {
    if (!titled_[title].isNull()) return reference;
    titled_.set(title, reference);  // For a struct that holds itself.
  }
  require(++depth_ < Json::kMaxDepth, "a struct that holds itself needs a title");
  Json description = fields.tagName != nullptr ? describeKinds(fields, type) : describeFields(fields);
  --depth_;
  addTitle(description, fields.titles[0]);
  if (title == nullptr) return description;
  titled_.set(title, description);
  return reference;
}

Json Describer::describeKinds(const Fields& whole, const RecordType& type) {
  Json kinds = Json::array();
  for (int position = 0; position < sizeOf(whole.tagChoices); ++position) {
    Fields fields{.picked = position};
    type.declare(nullptr, fields);
    Json kind = describeFields(fields);
    kind.set("name", whole.tagChoices[position]);
    addTitle(kind, fields.titles[1]);
    kinds.push(kind);
  }
  Json description = Json::object({{"form", "tagged"}, {"tag", whole.tagName}, {"kinds", kinds}});
  if (whole.tagRule == Tag::shorthand) description.set("shorthand", true);
  if (whole.tagRule == Tag::optional) description.set("defaultKind", whole.tagChoices[whole.picked]);
  return description;
}

Json Describer::describeFields(const Fields& fields) {
  Json list = Json::array();
  for (const Member& member : fields.members) {
    const bool isRequired = fields.isRequired(member);
    const Json fallback = isRequired ? Json() : defaultOf(member);
    const Form form = member.type->form;
    const bool isAlwaysWritten =
        member.isNullable ||
        (form != Form::optional && (isRequired || form == Form::record || form == Form::json || !fallback.isNull()));
    Json field = Json::object({{"name", member.name},
                               {"type", describe(member.value, *member.type, member)},
                               {"required", isRequired},
                               {"alwaysWritten", isAlwaysWritten}});
    if (!fallback.isNull()) field.set("default", fallback);
    if (member.isNullable) field.set("nullable", true);
    if (member.typeScript != nullptr) field.set("typeScript", member.typeScript);
    addNotes(field, member.help, member.hint);
    list.push(field);
  }
  return Json::object({{"form", "record"}, {"fields", list}, {"open", fields.others != nullptr}});
}

}  // namespace hg::schema
