// How the doctor has work done on the device, though the core cannot wait. A procedure is straight-line code that asks
// the lab for readings. When they are not in yet it fails with `pending`; the host then carries out the orders and
// calls the procedure again from the top, and this time the lab has them.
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

/// One run of a program. Its buffers, other than the data's, are the doctor's own and last from one order to the next.
struct Order {
  /// Equal for orders of one model that have the same graph.
  std::string program;
  std::function<void(Graph&)> build;
  /// What to write first. It is a function, so that only one order's copy of the weights exists at a time.
  std::function<Tensors()> writes;
  std::vector<std::string> reads;
  int steps = 1;
  /// Whether it reads the model's own weights. It must then write none.
  bool isLive = false;
};

class Lab {
 public:
  static constexpr std::string_view kPending = "pending";

  /// A reading for each order. A procedure must give the same orders each time that it is called.
  Result<std::span<const Tensors>> run(std::vector<Order> orders);

  /// Before each call of the procedure.
  void rewind() { cursor_ = 0; }
  /// The order to carry out now, or null.
  const Order* next() const;
  /// Takes the reading of that order.
  void record(Tensors reading) { batches_.back().readings.push_back(std::move(reading)); }

 private:
  struct Batch {
    std::vector<Order> orders;
    std::vector<Tensors> readings;
  };

  std::vector<Batch> batches_;
  size_t cursor_ = 0;
};

}  // namespace hg::doctor
