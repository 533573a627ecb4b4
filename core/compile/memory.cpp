// One liveness analysis, two placements.
#include "compile/memory.h"

#include <algorithm>
#include <map>
#include <utility>

namespace hg {
namespace {

/// The first and last call that touch a buffer.
struct Life {
  int first = -1;
  int last = -1;
};

std::vector<Life> lives(const Program& program) {
  std::vector<Life> result(program.buffers.size());
  for (int call = 0; call < sizeOf(program.calls); call++) {
    for (const int buffer : program.calls[call].inputs) result[buffer].last = call;
    for (const int buffer : program.calls[call].outputs)
      result[buffer] = {result[buffer].first < 0 ? call : result[buffer].first, call};
  }
  // Whatever a loop touches may be needed by another trip, or another block.
  for (const Program::Loop& loop : program.loops) {
    for (int buffer = 0; buffer < sizeOf(result); buffer++) {
      Life& life = result[buffer];
      if (program.buffers[buffer].blocks > 1) continue;
      if (life.first >= loop.firstCall && life.first < loop.endCall) life.first = loop.firstCall;
      if (life.last >= loop.firstCall && life.last < loop.endCall) life.last = loop.endCall - 1;
    }
  }
  return result;
}

/// Takes the lowest gap that fits, so the same few addresses stay in the cache. Gives where the last buffer ends.
int64_t placeFrom(int64_t start, bool locals, Program& program, const std::vector<Life>& life) {
  constexpr int64_t kCacheLine = 64;
  start = ceilDiv(start, kCacheLine) * kCacheLine;
  int64_t end = start;
  std::map<int64_t, int> placed;
  const auto room = [&](int buffer) {
    const Program::Buffer& own = program.buffers[buffer];
    return (ceilDiv(own.layout.bytes() / own.blocks, kCacheLine) + 1) * kCacheLine;
  };
  std::multimap<int, int> byFirstCall;
  for (int buffer = 0; buffer < sizeOf(program.buffers); buffer++) {
    const Program::Buffer& own = program.buffers[buffer];
    if (own.name.empty() && (own.blocks > 1) == locals) byFirstCall.emplace(life[buffer].first, buffer);
  }
  for (const auto& [first, buffer] : byFirstCall) {
    std::erase_if(placed, [&](const auto& other) { return life[other.second].last < first; });
    int64_t offset = start;
    for (const auto& [taken, other] : placed) {
      if (offset + room(buffer) <= taken) break;
      offset = taken + room(other);
    }
    placed[offset] = buffer;
    program.buffers[buffer].offset = offset;
    end = std::max(end, offset + room(buffer));
  }
  return end;
}

/// On a GPU, temporaries are numbered in the order of their first call.
void shareBuffers(Program& program, const std::vector<Life>& life) {
  std::vector<Program::Buffer> shared;
  std::vector<int> busyUntil;
  std::vector<int> renamed;
  for (int buffer = 0; buffer < sizeOf(program.buffers); buffer++) {
    const Program::Buffer& wanted = program.buffers[buffer];
    const auto fits = [&](int other) {
      const BufferLayout& layout = shared[other].layout;
      const bool sameSize = layout.width > 0
                                ? layout.width == wanted.layout.width && layout.height == wanted.layout.height
                                : layout.bytes() == wanted.layout.bytes();
      return layout.type == wanted.layout.type && wanted.name.empty() && shared[other].name.empty() &&
             busyUntil[other] < life[buffer].first && sameSize;
    };
    int place = 0;
    while (place < sizeOf(shared) && !fits(place)) place++;
    if (place == sizeOf(shared)) {
      shared.push_back(wanted);
      busyUntil.push_back(0);
    }
    busyUntil[place] = life[buffer].last;
    renamed.push_back(place);
  }
  program.buffers = std::move(shared);
  for (Program::Call& call : program.calls) {
    for (int& buffer : call.inputs) buffer = renamed[buffer];
    for (int& buffer : call.outputs) buffer = renamed[buffer];
  }
}

}  // namespace

void planMemory(Program& program, const Target& target) {
  if (target.backend == Backend::wasm) {
    const std::vector<Life> life = lives(program);
    program.arenaBytes = placeFrom(0, false, program, life);
    program.scratchBytes = placeFrom(program.scratchBytes, true, program, life);
  } else {
    shareBuffers(program, lives(program));
  }
}

}  // namespace hg
