#include "formats/onnx/options.h"

#include <algorithm>

#include "model/lengths.h"
#include "model/subgraph.h"

namespace hg::onnx {
namespace {

constexpr const char* kCaller = "exportOnnx";

template <class... Parts>
std::unexpected<Error> refuse(const Parts&... parts) {
  return fail("invalidOption", kCaller, ": ", parts...);
}

/// What predict() would blame on its data is here an option's fault.
template <class T>
Result<T> asOption(Result<T> outcome) {
  if (outcome || outcome.error().code() != "invalidData") return outcome;
  return fail("invalidOption", outcome.error().message());
}

/// Nothing, one name, or a list of them.
Result<std::vector<std::string>> readNames(const Json& json, const char* option, const char* expectation) {
  std::vector<std::string> names;
  if (json.isNull()) return names;
  for (const Json& item : json.isArray() ? json.items() : std::vector{json}) {
    if (!item.isString()) return refuse(option, " must be ", expectation, ", but got ", quote(json));
    names.push_back(item.string());
  }
  return names;
}

Result<> checkInputNames(const ModelGraph& model, const std::vector<std::string>& given, const char* option) {
  const std::vector<std::string> names = schema::namesOf(model.inputs);
  for (const std::string& name : given) {
    if (names[0].empty()) return refuse(option, " names ", quote(name), ", but the model's one input has no name");
    if (std::ranges::contains(names, name)) continue;
    return refuse(option, ": the model has no input ", quote(name), "; ", suggest(name, names));
  }
  return {};
}

Result<DataType> typeOf(const ModelInput& input, const Json& option) {
  const Json& given = option.isObject() ? option[input.name] : option;
  const bool hasIds = input.vocabulary > 0;
  if (given.isNull()) return hasIds ? DataType::int32 : DataType::float32;
  if (given.string() == "float32") return DataType::float32;
  if (given.string() == "int32") return DataType::int32;
  if (given.string() != "uint8")
    return refuse(R"(input must be "float32", "uint8" or "int32", but got )", quote(given));
  if (!hasIds) return DataType::uint8;
  return refuse(input.name.empty() ? "the model" : quote(input.name), " takes token ids, but uint8 holds pixels; ",
                input.name.empty() ? "use int32" : "give input a type for each name");
}

/// `option` is a number for all of the inputs, or an object of them by name.
Result<ModelGraph> withStepsOption(const ModelGraph& model, const Json& option) {
  HG_TRY(checkInputNames(model, option.keys(), "steps"));
  const Range range = Range::whole(1, kMaxExampleSize);
  std::vector<int> steps;
  for (const ModelInput& input : model.inputs) {
    const Json& given = option.isObject() ? option[input.name] : option;
    if (!given.isNull() && !range.holds(given))
      return refuse("steps must be ", range.describe(), ", but got ", quote(given));
    steps.push_back(given.isNull() ? input.shape[0] : given.integer());
  }
  return asOption(withSteps(model, steps, kCaller));
}

}  // namespace

void ExportOptions::declare(Fields& f) {
  f.title("OnnxOptions", "Options of `exportOnnx`.");
  f.add("input", input)
      .typeScript("'float32' | 'uint8' | 'int32' | Record<string, 'float32' | 'uint8' | 'int32'>")
      .help(
          "The type of the file's inputs, or of each by name. As in `predict`, `'uint8'` is pixels, which the file "
          "scales to 0..1. Default: `'int32'` for token ids, and otherwise `'float32'`.");
  f.add("lengths", lengths)
      .typeScript("boolean | readonly string[]")
      .help("Whether the file takes the lengths of padded sequences, or for which of the inputs. Default: false.");
  f.add("from", from)
      .typeScript("string | readonly string[]")
      .help("The layer whose output the file takes, in place of the model's inputs. It may be several.");
  f.add("layer", layer).help("The layer whose output the file gives, in place of the predictions.");
  f.add("initialState", initialState).help("Whether the file takes the state that each recurrence starts from.");
  f.add("returnState", returnState).help("Whether the file also gives each recurrence's last state.");
  f.add("steps", steps)
      .typeScript("number | Record<string, number>")
      .help("The steps of the file's input, or of each by name, such as 1 for a generator. Default: the spec's.");
}

bool ExportOptions::asksForNetwork() const {
  return !input.isNull() || !from.isNull() || layer || !steps.isNull() || initialState || returnState ||
         lengths.boolean() || lengths.isArray();
}

Result<ExportedModel> applyOptions(const ModelGraph& model, const ExportOptions& options) {
  ExportedModel part{model};
  const std::vector<std::string> from = HG_TRY(readNames(options.from, "from", "a layer's name, or a list of them"));
  if (options.layer) HG_TRY(positionOfLayer(model, *options.layer, kCaller));
  if (!from.empty() || options.layer) part.model = HG_TRY(subgraph(model, from, options.layer.value_or(""), kCaller));
  if (!options.steps.isNull()) part.model = HG_TRY(withStepsOption(part.model, options.steps));
  if ((options.initialState || options.returnState) && part.model.states.empty()) {
    return refuse("no gru or lstm is exported, so there is no state; leave out initialState and returnState");
  }

  const Json& lengths = options.lengths;
  const std::vector<std::string> padded =
      HG_TRY(readNames(lengths.isBoolean() ? Json() : lengths, "lengths", "true, false or a list of inputs"));
  HG_TRY(checkInputNames(part.model, padded, "lengths"));
  HG_TRY(checkInputNames(part.model, options.input.keys(), "input"));
  for (const ModelInput& input : part.model.inputs) {
    part.types.push_back(HG_TRY(typeOf(input, options.input)));
    part.isPadded.push_back(lengths.boolean() || std::ranges::contains(padded, input.name));
  }
  if (std::ranges::contains(part.isPadded, true)) HG_TRY(asOption(planLengths(part.model, part.isPadded)));
  return part;
}

}  // namespace hg::onnx
