#include "train/diagnostics/device_queue.h"

#include <utility>

namespace hg::doctor {

Result<std::span<const Tensors>> DeviceQueue::run(std::vector<DeviceTask> tasks) {
  if (tasks.empty()) return std::span<const Tensors>();
  if (cursor_ < batches_.size()) return std::span<const Tensors>(batches_[cursor_++].readings);
  batches_.push_back({std::move(tasks), {}});
  return fail(kPending, "the host has tasks to carry out");
}

const DeviceTask* DeviceQueue::next() const {
  if (batches_.empty()) return nullptr;
  const auto& [tasks, readings] = batches_.back();
  return readings.size() < tasks.size() ? &tasks[readings.size()] : nullptr;
}

}  // namespace hg::doctor
