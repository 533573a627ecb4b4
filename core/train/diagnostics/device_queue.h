// How the doctor has work done on the device, though the core cannot wait. A procedure is straight-line code that asks
// the queue for readings. When they are not in yet it fails with `pending`; the host then carries out the tasks and
// calls the procedure again from the top, and this time the queue has them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "graph/graph.h"

namespace hg::doctor {

/// Values by the name of their buffer.
using Tensors = std::map<std::string, std::vector<float>>;

/// One run of a program. Its buffers, other than the data's, are the doctor's own and last from one task to the next.
struct DeviceTask {
  /// Equal for tasks of one model that have the same graph.
  std::string program;
  std::function<void(Graph&)> build;
  /// What to write first. It is a function, so that only one task's copy of the weights exists at a time.
  std::function<Tensors()> writes;
  /// One that the graph does not write comes back empty.
  std::vector<std::string> reads;
  int steps = 1;
  /// Whether it reads the model's own weights. It must then write none.
  bool isLive = false;
};

class DeviceQueue {
 public:
  static constexpr std::string_view kPending = "pending";

  /// A reading for each task. A procedure must give the same tasks each time that it is called.
  Result<std::span<const Tensors>> run(std::vector<DeviceTask> tasks);

  /// Before each call of the procedure.
  void rewind() { cursor_ = 0; }
  /// The task to carry out now, or null.
  const DeviceTask* next() const;
  /// Takes the reading of that task.
  void record(Tensors reading) { batches_.back().readings.push_back(std::move(reading)); }

 private:
  struct Batch {
    std::vector<DeviceTask> tasks;
    std::vector<Tensors> readings;
  };

  std::vector<Batch> batches_;
  size_t cursor_ = 0;
};

}  // namespace hg::doctor
