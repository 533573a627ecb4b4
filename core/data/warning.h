// Something about the data that its owner should know, though the work goes on.
#pragma once

#include <optional>
#include <string>

#include "base/schema.h"

namespace hg {

struct DataWarning {
  std::string code;
  std::string message;
  /// The column or file concerned.
  std::optional<std::string> subject = {};

  void declare(Fields& f) {
    f.add("code", code);
    f.add("message", message);
    f.add("subject", subject);
  }
};

}  // namespace hg
