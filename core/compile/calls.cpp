#include "compile/calls.h"

#include <algorithm>

namespace hg {
namespace {

/// A GPU takes about as long to start a call as to do this part of `maxWork`.
constexpr int kMostCallsPerFlush = 4096;

/// Adds the calls of a use for the steps that share their shards with `time`, and gives how many follow on from there.
int addCallsAt(const KernelUse& use, const Scan& scan, int time, const Target& target, Program& program) {
  Program::Call call = use.call;
  const int inputs = sizeOf(call.inputs);
  int trips = scan.reversed ? time + 1 : scan.steps - time;
  for (int i = 0; i < sizeOf(use.stepsPerShard); i++) {
    const int steps = use.stepsPerShard[i];
    if (steps == 0) continue;
    (i < inputs ? call.inputs[i] : call.outputs[i - inputs]) += time / steps;
    trips = std::min(trips, scan.reversed ? (time % steps) + 1 : steps - (time % steps));
  }
  addShardCalls(use.kernel, use.dispatching, call, target, program);
  return trips;
}

int64_t workOfCall(const Program& program, int call) {
  const Program::Kernel& kernel = program.kernels[program.calls[call].kernel];
  return workOf(kernel.flops, kernel.bytes);
}

}  // namespace

void addCalls(std::span<const KernelUse> uses, const Target& target, Program& program) {
  const Scan& scan = uses[0].scan;
  for (int done = 0; done < scan.steps;) {
    Program::Loop loop{.firstCall = sizeOf(program.calls),
                       .firstTime = scan.reversed ? scan.steps - 1 - done : done,
                       .trips = scan.steps,
                       .direction = scan.reversed ? -1 : 1,
                       .blocks = uses[0].kernel.blocks};
    for (const KernelUse& use : uses) {
      loop.trips = std::min(loop.trips, addCallsAt(use, scan, loop.firstTime, target, program));
    }
    loop.endCall = sizeOf(program.calls);
    loop.tripsPerFlush = loop.trips + 1;
    if (scan) program.loops.push_back(loop);
    done += loop.trips;
  }
}

void markFlushes(Program& program, const Target& target) {
  if (target.backend == Backend::wasm) return;
  int64_t queued = 0;
  const auto queue = [&](int call, int64_t work) {
    program.calls[call].flushesFirst = queued > 0 && queued + work > target.maxWork;
    queued = program.calls[call].flushesFirst ? work : queued + work;
  };
  auto loop = program.loops.begin();
  for (int call = 0; call < sizeOf(program.calls);) {
    if (loop == program.loops.end() || call < loop->firstCall) {
      queue(call, workOfCall(program, call));
      call++;
      continue;
    }
    int64_t trip = 0;
    for (int i = call; i < loop->endCall; i++) trip += workOfCall(program, i) + (target.maxWork / kMostCallsPerFlush);
    const auto fitting = static_cast<int>(std::clamp<int64_t>(target.maxWork / trip, 1, loop->tripsPerFlush));
    loop->tripsPerFlush = fitting;
    loop->flushesFirst = queued > 0 && queued + (std::min(fitting, loop->trips) * trip) > target.maxWork;
    if (loop->flushesFirst) queued = 0;
    // Only a single trip that is too much is cut.
    for (; trip > target.maxWork && call < loop->endCall; call++) queue(call, workOfCall(program, call));
    queued = fitting <= loop->trips ? (loop->trips % fitting) * trip : queued + (loop->trips * trip);
    call = (loop++)->endCall;
  }
}

}  // namespace hg
