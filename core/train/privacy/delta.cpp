#include "train/privacy/delta.h"

#include <string>

namespace hg::privacy {

double usualDelta(double examples) {
  double inverse = 1e5;
  while (inverse <= examples) inverse *= 10;
  return 1 / inverse;
}

Result<> checkDelta(std::string_view place, double delta, double examples) {
  constexpr double kTooHigh = 0.01;
  const bool isTooHigh = delta >= kTooHigh;
  if (!isTooHigh && (delta * examples < 1 || delta <= usualDelta(0))) return {};
  const std::string whom = isTooHigh ? std::string("each example") : cat("each of the ", examples, " examples");
  return fail("invalidOption", place, ": a delta of ", delta, " protects nobody, since it allows ", whom,
              " to leak whole with that chance; it must be below ",
              isTooHigh ? "0.01 and below one over the number of examples" : "one over their number", ", such as ",
              usualDelta(examples));
}

}  // namespace hg::privacy
