// A block whose branches read one input, and are joined again.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/layer.h"

namespace hg::layers {

struct Parallel : Layer {
  enum class Join : uint8_t { concat, product };

  /// Only their form is checked here, since each of their layers is read in its turn.
  struct Branches {
    static constexpr const char* kTypeScript = "Layer[][]";
    static Result<> read(const Json& json, std::string_view name, const Place& place);
    static Json write() { return {}; }
  };

  Branches branches;
  Join join = Join::concat;

  void declare(Fields& f) override;
  Result<Value> build(LayerBuilder& layer, Value x) const override;
};

}  // namespace hg::layers
