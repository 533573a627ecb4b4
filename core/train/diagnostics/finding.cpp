#include "train/diagnostics/finding.h"

namespace hg::doctor {

Json Finding::toJson(Json symptom) const {
  for (const std::string& key : evidence.keys()) symptom.set(key, evidence[key]);
  Json cure = Json::object({{"text", advice}});
  if (!options.isNull()) cure.set("options", options);
  if (!spec.isNull()) cure.set("spec", spec);
  Json json = Json::object(
      {{"code", code}, {"message", cat(observation, " ", advice)}, {"evidence", symptom}, {"advice", cure}});
  if (!layer.empty()) json.set("layer", layer);
  return json;
}

}  // namespace hg::doctor
