// Describes declared types as JSON, from which tools/generate makes TypeScript and reference pages. The format is the
// `Description` of tools/generate/description.mjs. Only the describing program links this.
#pragma once

#include "base/json.h"
#include "base/schema.h"

namespace hg::schema {

class Describer {
 public:
  /// A struct that has a title is described once, in titled(), and everywhere else by its title.
  Json describe(const Type& type) { return describe(nullptr, type, {}); }
  template <class T>
  Json describe() {
    return describe(kTypeOf<T>);
  }

  const Json& titled() const { return titled_; }

 private:
  /// `value` holds the defaults, or is null for those of a new value.
  Json describe(void* value, const Type& type, const Member& member);
  Json describeRecord(void* value, const RecordType& type);
  Json describeKinds(const Fields& whole, const RecordType& type);
  Json describeFields(const Fields& fields);

  Json titled_ = Json::object();
  int depth_ = 0;
};

}  // namespace hg::schema
