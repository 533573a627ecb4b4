// Places instructions in their loops, and drops those that nothing uses.
#include "compile/routine.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hg {

int RoutineBuilder::append(const Instruction& instruction, int depth) {
  const int id = sizeOf(routine_.instructions);
  routine_.instructions.push_back(instruction);
  depths_.push_back(depth);
  blocks_[depth].push_back(id);
  return id;
}

int RoutineBuilder::value(const Instruction& instruction) {
  const auto [place, isNew] = ids_.try_emplace(instruction, sizeOf(routine_.instructions));
  if (!isNew) return place->second;
  int depth = 0;
  for (const int operand : instruction.operands) depth = std::max(depth, depths_[operand]);
  return append(instruction, depth);
}

int RoutineBuilder::statement(const Instruction& instruction) { return append(instruction, sizeOf(blocks_) - 1); }

int RoutineBuilder::open(Instruction instruction) {
  blocks_.emplace_back();
  instruction.type = Type::index;
  return statement(instruction);
}

void RoutineBuilder::close() {
  statement({.code = Code::end, .operands = {blocks_.back().front()}});
  const std::vector<int> block = std::move(blocks_.back());
  blocks_.pop_back();
  blocks_.back().insert(blocks_.back().end(), block.begin(), block.end());
}

Routine RoutineBuilder::finish() {
  std::vector<bool> needed(routine_.instructions.size());
  for (int id = sizeOf(needed) - 1; id >= 0; id--) {
    if (routine_[id].code >= Code::variable) needed[id] = true;
    for (const int operand : routine_[id].operands) needed[operand] = needed[operand] || needed[id];
  }
  for (const int id : blocks_[0]) {
    if (needed[id]) routine_.order.push_back(id);
  }
  return std::move(routine_);
}

std::string Routine::print() const {
  static constexpr std::array kNames = {"integer",       "step",       "time",       "address",  "fragment", "sum",
                                        "scaled",        "quotient",   "remainder",  "confined", "toIndex",  "listed",
                                        "literal",       "toScalar",   "load",       "lane",     "pack",     "shuffle",
                                        "math",          "variable",   "accumulate", "store",    "scratch",  "list",
                                        "listIfNonzero", "eachListed", "whenLess",   "items",    "loop",     "end"};
  static_assert(kNames.size() == static_cast<size_t>(Code::end) + 1);
  std::string text;
  for (const int id : order) {
    const Instruction& instruction = instructions[id];
    const Code code = instruction.code;
    text += cat("%", id, " = ", code == Code::math ? mathName(instruction.math) : kNames[static_cast<size_t>(code)]);
    if (code == Code::load || code == Code::store) text += cat(code == Code::load ? " in" : " out", instruction.buffer);
    for (const int operand : instruction.operands) text += cat(" %", operand);
    text += code == Code::literal ? cat(" ", instruction.value, "\n") : cat(" ", instruction.number, "\n");
  }
  return text;
}

}  // namespace hg
