#include "base/shape.h"

namespace hg {

int64_t elementCount(const Shape& shape) {
  constexpr int64_t kCeiling = int64_t{1} << 62;
  int64_t count = 1;
  for (const int size : shape) count = size > 0 && count > kCeiling / size ? kCeiling : count * size;
  return count;
}

}  // namespace hg
