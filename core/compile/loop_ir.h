// A kernel as loops and vector instructions. Every target prints the same loop IR in its own language.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "compile/kernel.h"

namespace hg {

enum class IrType : uint8_t { none, index, scalar, vector };

enum class IrOp : uint8_t {
  // Indices
  integer,   ///< `number`
  step,      ///< of the run
  time,      ///< the position that a scan has reached
  address,   ///< wasm: where buffer `number` begins; the outputs follow the inputs
  fragment,  ///< WebGL: x or y of the texel being drawn
  sum,
  scaled,     ///< times `number`
  quotient,   ///< by `number`, of an index that is not negative; `value` bounds that index
  remainder,  ///< likewise
  confined,   ///< clamped from 0 up to `number`
  toIndex,
  listed,  ///< the entry that an eachListed loop has reached
  // Numbers. An operation on a scalar and a vector applies the scalar to each lane.
  literal,  ///< `value`
  toScalar,
  load,     ///< from input `buffer`: at an address plus `number` bytes, at x and y of a texture, or at a group
  lane,     ///< lane `number`, or the lane that a second operand gives
  pack,     ///< four scalars
  shuffle,  ///< four of the eight lanes of two vectors, named by the octal digits of `number`
  math,
  // Statements
  variable,       ///< a vector that starts as `value`
  accumulate,     ///< into a variable, by `math`: one operand, or the product of two
  store,          ///< the first operand, to output `buffer`, addressed like a load; on WebGL, to the texel being drawn
  scratch,        ///< wasm: the address of the thread's scratch memory, for loads that must follow this point
  list,           ///< wasm: an empty list of indices, in scratch memory
  listIfNonzero,  ///< to a list, an index, unless the float at an address plus `number` bytes is zero
  eachListed,     ///< opens a block that runs for each entry of a list
  whenLess,       ///< opens a block that runs if one scalar is less than another
  items,          ///< opens a block that runs for each work item, of `number`; it is that item
  loop,           ///< opens a block that runs `number` times; it is the counter
  end,            ///< closes the block of its operand
};

/// The buffer of a load or a store in scratch memory.
constexpr int kScratch = -1;

struct Instruction {
  IrOp code = IrOp::end;
  IrType type = IrType::none;
  std::vector<int> operands = {};
  int64_t number = 0;
  float value = 0;
  Math math = Math::add;
  int buffer = 0;
  bool operator==(const Instruction&) const = default;
};

struct LoopIr {
  std::vector<Instruction> instructions;
  /// The instructions that are needed, in the order of running.
  std::vector<int> order;
  /// No index that it computes is further from zero.
  int64_t largestIndex = 0;

  const Instruction& operator[](int id) const { return instructions[id]; }
  std::string print() const;
};

/// Builds the loop IR. It computes equal values once, each in the outermost loop that has its operands.
class LoopIrBuilder {
 public:
  /// Adds an instruction that has no effect but its value.
  int value(const Instruction& instruction);
  int statement(const Instruction& instruction);
  int open(Instruction instruction);
  void close();
  LoopIr finish();

  const Instruction& operator[](int id) const { return ir_.instructions[id]; }
  /// How many loops lie around an instruction.
  int depth(int id) const { return depths_[id]; }

 private:
  int append(const Instruction& instruction, int depth);

  LoopIr ir_;
  std::vector<int> depths_;
  /// A hash table of the values, in which each chain runs from its latest id through `earlier_`. Ids count from one
  /// here.
  std::array<int, 2048> latest_ = {};
  std::vector<int> earlier_;
  std::vector<std::vector<int>> blocks_{1};
};

}  // namespace hg
