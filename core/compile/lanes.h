// Evaluates a kernel's scalar expressions four lanes at a time, as instructions of the loop IR.
#pragma once

#include <map>
#include <vector>

#include "compile/kernel.h"
#include "compile/loop_ir.h"
#include "compile/target.h"

namespace hg {

/// Values for a kernel's variables, in terms of the loop IR's counters, and what has been computed under them.
struct Binding {
  /// By atom.
  std::map<int, Index> variables;
  /// The axis that the lanes run along, from the value of its variable on. Without one, every value is a scalar.
  const Axis* lanes = nullptr;
  /// Instructions, by expression.
  std::map<int, int> known = {};

  void set(const Index& variable, const Index& value);
  Index valueOf(const Index& variable) const;
};

class Vectoriser {
 public:
  Vectoriser(const Kernel& kernel, const Target& target);

  LoopIrBuilder& builder() { return builder_; }
  Indices& indices() { return indices_; }
  int64_t largestIndex() const { return largestIndex_; }

  /// An index that stands for an instruction whose values run from 0 up to `size`.
  Index counter(int instruction, int64_t size);
  /// The same for an index that has that range only in the present block, so nothing that uses it may be hoisted.
  Index pinned(const Index& index, int64_t size);
  /// Which of the kernel's blocks is being computed.
  void setBlock(const Index& block) { block_ = block; }
  /// The binding of one lane alone. A lane past the end of the axis repeats the last.
  Binding laneOf(const Binding& binding, int lane);
  /// The instruction for an expression: a vector if it differs from lane to lane, else a scalar.
  int evaluate(int expression, Binding& binding);
  /// `value` in the lanes that lie within their axis, and `filling` in the others.
  int masked(int value, const Binding& binding, float filling);
  /// If the output is a stack, `group` counts from the start of the step `time`.
  void store(int output, int value, const Index& group, const Index& time);

  /// `vector` counts vectors from a scratch instruction's address.
  int loadScratch(int scratch, const Index& vector);
  void storeScratch(int scratch, const Index& vector, int value);
  /// Adds `entry` to a list unless `loaded`, a scalar load, is zero.
  void listIfNonzero(int list, const Index& entry, int loaded);

  int literal(float value);
  int position(const Index& index);
  int math(Math op, std::vector<int> operands);
  int pack(const std::vector<int>& scalars);

 private:
  bool isLiteral(int id) const { return builder_[id].code == IrOp::literal; }
  int instruction(const Index& index);
  int atomInstruction(int atom);
  Instruction access(IrOp code, int buffer, const Index& place);
  std::vector<int> texel(const BufferLayout& layout, const Index& group);
  Instruction atAddress(Instruction access, int start, const Index& bytes);
  int load(int input, const Index& place, IrType type);
  int fetch(int expression, Binding& binding);

  const Kernel& kernel_;
  const Target& target_;
  Indices indices_;
  LoopIrBuilder builder_;
  /// Counts the four lanes of a vector.
  Index lane_;
  Index block_;
  std::map<int, int> instructionOfAtom_;
  std::map<int, Index> counters_;
  int64_t largestIndex_ = 0;
};

}  // namespace hg
