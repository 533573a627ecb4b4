// A spec as it is written: the fields of the whole, and of each layer. model_graph.cpp makes a graph of them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "model/layer.h"
#include "model/weight.h"

namespace hg {

/// What `from` calls the input of a spec that does not name it.
constexpr std::string_view kPlainInput = "input";

/// One name, or a list of them.
struct NameList {
  static constexpr const char* kTypeScript = "string | string[]";
  std::vector<std::string> items;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  static Json write() { return {}; }
};

/// A list of layers. Only its form is checked here, since each of its layers is read in its turn.
struct LayerList {
  static constexpr const char* kTypeScript = "Layer[]";
  bool mayBeEmpty = true;

  Result<> read(const Json& json, std::string_view name, const Place& place) const;
  static Json write() { return {}; }
};

/// What every layer takes.
struct LayerOptions {
  std::string name;
  /// A position in activations().
  std::optional<int> activation;
  std::optional<bool> trainable;
  NameList from;
  std::string shares;

  void declare(Fields& f);
};

struct LayerSpec {
  LayerType type = {};
  std::shared_ptr<Layer> layer;
  MatrixOptions matrices;
  LayerOptions options;

  void declare(Fields& f);
};

struct OutputSpec {
  static constexpr const char* kTypeScript = "OutputSpec";
  /// It is read once the output's shape is known.
  std::optional<Json> loss;
  std::optional<double> weight;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  static Json write() { return {}; }
};

struct ModelSpec {
  std::optional<Shape> input;
  /// Each is a shape.
  std::optional<ByName<Json>> inputs;
  LayerList layers{.mayBeEmpty = false};
  std::optional<Json> loss;
  std::optional<ByName<OutputSpec>> outputs;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// The lists of layers in an option of a block: itself, or its items if those are lists.
std::vector<const Json*> branchesIn(const Json& option);

}  // namespace hg
