#include "data/arrays/pairs.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/suggest.h"

namespace hg::arrays {
namespace {

using data::Part;

struct PartWord {
  std::string_view word;
  Part part;
};

constexpr std::array<PartWord, 8> kPartWords{{{"training", Part::train},
                                              {"train", Part::train},
                                              {"validation", Part::validation},
                                              {"valid", Part::validation},
                                              {"val", Part::validation},
                                              {"testing", Part::test},
                                              {"test", Part::test},
                                              {"t10k", Part::test}}};
/// Words between spaces.
constexpr std::string_view kUsualInputs = " x image images imgs features input inputs data arr_0 ";
constexpr std::string_view kUsualTargets = " y label labels target targets arr_1 ";

struct ParsedName {
  Part part = Part::train;
  std::string role;
};

bool isSeparator(char sign) { return sign == '-' || sign == '_' || sign == '.' || sign == ' '; }

/// In lower case, with no folder and no suffix of a format.
std::string stemOf(std::string_view name) {
  std::string stem(name.substr(name.rfind('/') + 1));
  for (char& sign : stem) sign = sign >= 'A' && sign <= 'Z' ? static_cast<char>(sign - 'A' + 'a') : sign;
  for (const std::string_view suffix : {".gz", ".npy"}) {
    if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
  }
  // An array may itself be named train_idx, so only the forms idx3, .idx and ubyte count.
  for (size_t at = 1; at < stem.size(); ++at) {
    const std::string_view rest = std::string_view(stem).substr(at);
    const bool isIdx = rest.starts_with("idx") && (stem[at - 1] == '.' || (rest.size() > 3 && rest[3] <= '9'));
    if (isSeparator(stem[at - 1]) && (isIdx || rest == "ubyte")) stem.resize(at - 1);
  }
  return stem;
}

/// The part's word stands between separators, or right beside a lone x or y.
ParsedName parse(std::string_view name) {
  const std::string stem = stemOf(name);
  const auto isLetter = [](std::string_view text) { return text == "x" || text == "y"; };
  for (size_t at = 0; at < stem.size(); ++at) {
    for (const auto& [word, part] : kPartWords) {
      if (stem.compare(at, word.size(), word) != 0) continue;
      std::string before = stem.substr(0, at);
      std::string after = stem.substr(at + word.size());
      const bool opens = !before.empty() && isSeparator(before.back());
      const bool closes = !after.empty() && isSeparator(after.front());
      if (!(opens || before.empty() || isLetter(before)) || !(closes || after.empty() || isLetter(after))) continue;
      if (opens) before.pop_back();
      if (closes) after.erase(0, 1);
      return {part, before.empty() || after.empty() ? before + after : cat(before, '_', after)};
    }
  }
  return {Part::train, stem};
}

}  // namespace

void ArrayNames::declare(Fields& f) {
  f.add("names", names);
  f.add("inputs", inputs);
  f.add("target", target);
}

void NamedPair::declare(Fields& f) {
  f.add("part", part).oneOf({"train", "validation", "test"});
  f.add("x", x);
  f.add("y", y);
}

void NamedPairs::declare(Fields& f) {
  f.add("pairs", pairs);
  f.add("warnings", warnings);
}

void ArrayOutline::declare(Fields& f) {
  f.requireAll();
  f.add("name", name);
  f.add("shape", shape);
  f.add("holdsStrings", holdsStrings);
}

void PairOutline::declare(Fields& f) {
  f.add("x", x);
  f.add("y", y);
}

Result<NamedPairs> findPairs(const ArrayNames& arrays) {
  const auto& [names, inputs, target] = arrays;
  std::vector<ParsedName> parsed;
  parsed.reserve(names.size());
  for (const std::string& name : names) parsed.push_back(parse(name));
  std::vector<uint8_t> areUsed(names.size());
  const auto find = [&](Part part, const char* option, const std::optional<std::string>& wish,
                        std::string_view usual) -> Result<std::optional<std::string>> {
    const std::string wished = wish ? parse(*wish).role : "";
    std::vector<std::string> found;
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string& role = parsed[i].role;
      if (parsed[i].part != part ||
          (wish ? role != wished : role.contains(' ') || !usual.contains(cat(' ', role, ' '))))
        continue;
      found.push_back(names[i]);
      areUsed[i] = 1;
    }
    if (found.size() <= 1) return found.empty() ? std::nullopt : std::optional(found[0]);
    return fail("invalidData", join(found, " and "), " could each be the ", option, "; choose with the option ",
                option);
  };

  NamedPairs found;
  for (const Part part : {Part::train, Part::validation, Part::test}) {
    const std::optional<std::string> x = HG_TRY(find(part, "inputs", inputs, kUsualInputs));
    if (!x) continue;
    const std::optional<std::string> y = HG_TRY(find(part, "target", target, kUsualTargets));
    found.pairs.push_back({part, *x, y});
  }
  const bool hasAnswers = std::ranges::any_of(found.pairs, [](const NamedPair& pair) { return pair.y.has_value(); });
  if (found.pairs.empty() || (target && !hasAnswers)) {
    std::vector<std::string> quoted;
    for (const std::string& name : names) quoted.push_back(quote(name));
    return fail("invalidData", "expected an array ",
                quote(found.pairs.empty() ? inputs.value_or("x") : target.value_or("")), " but found ",
                names.empty() ? "none" : join(quoted, ", "), "; name one with the option ",
                found.pairs.empty() ? "inputs" : "target");
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (areUsed[i] == 0)
      found.warnings.push_back({"unusedArray", cat("the array ", quote(names[i]), " is not used"), names[i]});
  }
  return found;
}

Result<> checkPair(const PairOutline& pair) {
  const auto& [x, y] = pair;
  // Inputs alone are for predicting, and no examples then give no answers.
  if (x.holdsStrings || x.shape.empty() || (elementCount(x.shape) == 0 && (y || x.shape[0] > 0))) {
    return fail("invalidData", "array ", quote(x.name), ": expected examples of numbers but got ",
                x.holdsStrings ? "strings" : cat("the shape ", x.shape));
  }
  if (y && (y->shape.empty() || y->shape[0] != x.shape[0] || elementCount(y->shape) == 0)) {
    return fail("invalidData", quote(x.name), " is ", x.shape, " and ", quote(y->name), " is ", y->shape,
                "; both must have one entry for each example along the first axis");
  }
  return {};
}

}  // namespace hg::arrays
