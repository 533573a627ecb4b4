#include "data/table/spellings.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "data/table/cells.h"

namespace hg::sheet {

void Spellings::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max<size_t>(32, 2 * slots_.size())));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.position < 0) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].position >= 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

int Spellings::add(std::string_view text) {
  if (2 * texts_.size() >= slots_.size()) grow();
  const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(text));
  const size_t mask = slots_.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    Slot& slot = slots_[at];
    if (slot.position < 0) {
      slot = {hash, size()};
      texts_.push_back(text);
      return slot.position;
    }
    if (slot.hash == hash && isSame(texts_[slot.position], text)) return slot.position;
  }
}

}  // namespace hg::sheet
