#include "train/diagnostics/lab.h"

#include <utility>

namespace hg::doctor {

Result<std::span<const Tensors>> Lab::run(std::vector<Order> orders) {
  if (orders.empty()) return std::span<const Tensors>();
  if (cursor_ < batches_.size()) return std::span<const Tensors>(batches_[cursor_++].readings);
  batches_.push_back({std::move(orders), {}});
  return fail(kPending, "the host has orders to carry out");
}

const Order* Lab::next() const {
  if (batches_.empty()) return nullptr;
  const auto& [orders, readings] = batches_.back();
  return readings.size() < orders.size() ? &orders[readings.size()] : nullptr;
}

}  // namespace hg::doctor
