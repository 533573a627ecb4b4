// What the doctor reports.
#pragma once

#include <string>

#include "base/json.h"

namespace hg::doctor {

struct Finding {
  std::string code;
  /// What was seen, as a sentence.
  std::string observation;
  std::string advice;
  std::string layer = {};
  /// Options of fit to set, and a spec to start again from. Either may be null.
  Json options = {};
  Json spec = {};
  /// Added to the evidence of the symptom.
  Json evidence = Json::object();

  /// The `Finding` of src/base/types/doctor.ts.
  Json toJson(Json symptom) const;
};

}  // namespace hg::doctor
