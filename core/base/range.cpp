#include "base/range.h"

#include <cmath>

namespace hg {

bool Range::holds(const Json& value) const {
  const double number = value.number();
  if (!value.isNumber() || number < min || number > max) return false;
  if (kind == Kind::aboveMin) return number > min;
  if (kind == Kind::belowMax) return number < max;
  return kind == Kind::closed || number == std::floor(number);
}

std::string Range::describe() const {
  if (kind == Kind::aboveMin) return cat("a finite number above ", min);
  if (kind == Kind::belowMax) return cat("a number of at least ", min, " and below ", max);
  const char* noun = kind == Kind::whole ? "a whole number" : "a finite number";
  if (min <= -kMaxSafeInteger && max >= kMaxSafeInteger) return noun;
  return max >= kMaxSafeInteger ? cat(noun, " of at least ", min) : cat(noun, " from ", min, " to ", max);
}

}  // namespace hg
