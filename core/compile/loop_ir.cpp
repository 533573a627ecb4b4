// Places instructions in their loops, and drops those that nothing uses.
#include "compile/loop_ir.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hg {

int LoopIrBuilder::append(const Instruction& instruction, int depth) {
  const int id = sizeOf(ir_.instructions);
  ir_.instructions.push_back(instruction);
  depths_.push_back(depth);
  earlier_.push_back(0);
  blocks_[depth].push_back(id);
  return id;
}

int LoopIrBuilder::value(const Instruction& instruction) {
  int depth = 0;
  uint32_t hash = (static_cast<uint32_t>(instruction.number) * 31) + static_cast<uint32_t>(instruction.code);
  for (const int operand : instruction.operands) {
    depth = std::max(depth, depths_[operand]);
    hash = (hash * 131) + operand;
  }
  int& latest = latest_[((hash * 0x9e3779b1U) >> 16U) % latest_.size()];
  for (int link = latest; link > 0; link = earlier_[link - 1]) {
    if (ir_[link - 1] == instruction) return link - 1;
  }
  const int id = append(instruction, depth);
  earlier_[id] = std::exchange(latest, id + 1);
  return id;
}

int LoopIrBuilder::statement(const Instruction& instruction) { return append(instruction, sizeOf(blocks_) - 1); }

int LoopIrBuilder::open(Instruction instruction) {
  blocks_.emplace_back();
  instruction.type = IrType::index;
  return statement(instruction);
}

void LoopIrBuilder::close() {
  statement({.code = IrOp::end, .operands = {blocks_.back().front()}});
  const std::vector<int> block = std::move(blocks_.back());
  blocks_.pop_back();
  blocks_.back().insert(blocks_.back().end(), block.begin(), block.end());
}

LoopIr LoopIrBuilder::finish() {
  std::vector<bool> needed(ir_.instructions.size());
  for (int id = sizeOf(needed) - 1; id >= 0; id--) {
    if (ir_[id].code >= IrOp::variable) needed[id] = true;
    for (const int operand : ir_[id].operands) needed[operand] = needed[operand] || needed[id];
  }
  for (const int id : blocks_[0]) {
    if (needed[id]) ir_.order.push_back(id);
  }
  return std::move(ir_);
}

std::string LoopIr::print() const {
  static constexpr std::array kNames = {"integer",       "step",       "time",       "address",  "fragment", "sum",
                                        "scaled",        "quotient",   "remainder",  "confined", "toIndex",  "listed",
                                        "literal",       "toScalar",   "load",       "lane",     "pack",     "shuffle",
                                        "math",          "variable",   "accumulate", "store",    "scratch",  "list",
                                        "listIfNonzero", "eachListed", "whenLess",   "items",    "loop",     "end"};
  static_assert(kNames.size() == static_cast<size_t>(IrOp::end) + 1);
  std::string text;
  for (const int id : order) {
    const Instruction& instruction = instructions[id];
    const IrOp code = instruction.code;
    text += cat("%", id, " = ", code == IrOp::math ? mathName(instruction.math) : kNames[static_cast<size_t>(code)]);
    if (code == IrOp::load || code == IrOp::store) text += cat(code == IrOp::load ? " in" : " out", instruction.buffer);
    for (const int operand : instruction.operands) text += cat(" %", operand);
    text += code == IrOp::literal ? cat(" ", instruction.value, "\n") : cat(" ", instruction.number, "\n");
  }
  return text;
}

}  // namespace hg
