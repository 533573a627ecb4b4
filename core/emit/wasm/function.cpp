// The loop IR as a function body. Each value has a local, and a scalar is a vector with four equal lanes.
#include <algorithm>
#include <array>

#include "base/result.h"
#include "emit/wasm/assembler.h"
#include "emit/wasm/transcendental.h"
#include "emit/wasm/wasm.h"

namespace hg {
namespace {

using wasm::Opcode;
using wasm::Simd;

// The function's parameters.
constexpr int kTable = 0;
constexpr int kStep = 1;
constexpr int kBegin = 2;
constexpr int kEnd = 3;
constexpr int kScratchAddress = 4;
constexpr int kTime = 5;
constexpr int kNoResult = 0x40;

class FunctionWriter {
 public:
  FunctionWriter(const Kernel& kernel, const LoopIr& ir, const Target& target)
      : kernel_(kernel), ir_(ir), locals_(ir.instructions.size()), code_{.relaxed = target.relaxedSimd} {}

  std::vector<uint8_t> run() {
    numberLocals();
    for (const int id : ir_.order) {
      const Instruction& instruction = ir_[id];
      if (instruction.code > IrOp::variable) {
        statement(id);
        continue;
      }
      if (instruction.type == IrType::index) {
        index(instruction);
      } else {
        number(instruction);
      }
      code_.set(locals_[id]);
    }
    code_.op(Opcode::end);
    return withHead();
  }

 private:
  /// The indices come first, then the vectors.
  void numberLocals() {
    int next = kTime + 1;
    for (const bool indices : {true, false}) {
      firstVector_ = next;
      for (const int id : ir_.order) {
        if (ir_[id].type != IrType::none && (ir_[id].type == IrType::index) == indices) locals_[id] = next++;
      }
    }
    scratch_ = next;
    code_.firstConstant = next + wasm::kScratchLocals;
  }

  /// The finished body, after the declarations of its locals and the values of its constants.
  std::vector<uint8_t> withHead() const {
    wasm::Assembler head{{2}};
    head.number(firstVector_ - (kTime + 1));
    head.byte(static_cast<uint8_t>(wasm::ValueType::i32));
    head.number(code_.firstConstant + sizeOf(code_.constants) - firstVector_);
    head.byte(static_cast<uint8_t>(wasm::ValueType::v128));
    for (int i = 0; i < sizeOf(code_.constants); i++) {
      head.splat(code_.constants[i]);
      head.set(code_.firstConstant + i);
    }
    head.bytes.insert(head.bytes.end(), code_.bytes.begin(), code_.bytes.end());
    return head.bytes;
  }

  void push(const Instruction& instruction, int operand) { code_.get(locals_[instruction.operands[operand]]); }
  void pushAll(const Instruction& instruction) {
    for (const int operand : instruction.operands) code_.get(locals_[operand]);
  }

  void tableWord(int64_t word) {
    code_.get(kTable);
    code_.op(Opcode::i32Load);
    code_.memory(word * 4);
  }

  void withNumber(const Instruction& instruction, Opcode op) {
    push(instruction, 0);
    code_.integer(instruction.number);
    code_.op(op);
  }

  /// Replaces the index on the stack by `limit` unless the operand compares with it as `keeps` says.
  void bound(const Instruction& instruction, int64_t limit, Opcode keeps) {
    code_.integer(limit);
    push(instruction, 0);
    code_.integer(limit);
    code_.op(keeps);
    code_.op(Opcode::select);
  }

  void index(const Instruction& instruction) {
    switch (instruction.code) {
      case IrOp::integer:
        return code_.integer(instruction.number);
      case IrOp::step:
        return code_.get(kStep);
      case IrOp::time:
        return code_.get(kTime);
      case IrOp::address:
        tableWord(instruction.number);
        if (!kernel_.isLocal(static_cast<int>(instruction.number))) return;
        code_.get(kScratchAddress);
        return code_.op(Opcode::i32Add);
      case IrOp::listed:
        push(instruction, 0);
        code_.op(Opcode::i32Load);
        return code_.memory(0);
      case IrOp::sum:
        pushAll(instruction);
        return code_.op(Opcode::i32Add);
      case IrOp::scaled:
        return withNumber(instruction, Opcode::i32Mul);
      case IrOp::quotient:
        return withNumber(instruction, Opcode::i32Div);
      case IrOp::remainder:
        return withNumber(instruction, Opcode::i32Rem);
      case IrOp::confined:
        push(instruction, 0);
        bound(instruction, instruction.number - 1, Opcode::i32Less);
        return bound(instruction, 0, Opcode::i32Greater);
      default:
        require(instruction.code == IrOp::toIndex, "wasm has every index instruction of its loop IR");
        push(instruction, 0);
        code_.op(Simd::extractLane);
        code_.byte(0);
        return code_.op(Opcode::saturatingPrefix, 0);
    }
  }

  void load(const Instruction& instruction) {
    push(instruction, 0);
    const bool isVector = instruction.type == IrType::vector;
    if (instruction.buffer == kScratch || kernel_.inputs[instruction.buffer].type == ElementType::float32) {
      // V8 spends an instruction on each distinct offset of a splat, and on each distinct address. Split like this, the
      // loads of an unrolled tile share both.
      const int64_t lane = isVector ? 0 : instruction.number % 16;
      if (lane > 0) {
        code_.integer(lane);
        code_.op(Opcode::i32Add);
      }
      code_.op(isVector ? Simd::load : Simd::loadSplat);
      return code_.memory(instruction.number - lane);
    }
    if (isVector) {
      code_.op(Simd::load32);
      code_.memory(instruction.number);
      code_.op(Simd::widenBytes);
      code_.op(Simd::widenShorts);
    } else {
      code_.op(Opcode::i32Load8);
      code_.memory(instruction.number);
      code_.op(Simd::i32Splat);
    }
    code_.op(Simd::fromI32);
    code_.constant(255);
    code_.op(Simd::div);
  }

  void pack(const Instruction& instruction) {
    const auto isLiteral = [&](int id) { return ir_[id].code == IrOp::literal; };
    if (std::ranges::all_of(instruction.operands, isLiteral)) {
      std::array<float, kLanes> lanes{};
      for (int lane = 0; lane < kLanes; lane++) lanes[lane] = ir_[instruction.operands[lane]].value;
      return code_.vector(lanes);
    }
    for (int pair = 0; pair < kLanes; pair += 2) {
      push(instruction, pair);
      push(instruction, pair + 1);
      code_.shuffle(00415);
    }
    code_.shuffle(00145);
  }

  /// Choosing between a value and zero takes one instruction instead of three.
  void select(const Instruction& instruction) {
    const auto isZero = [&](int operand) {
      const Instruction& value = ir_[instruction.operands[operand]];
      return value.code == IrOp::literal && value.value == 0;
    };
    const bool zeroIfFalse = isZero(3);
    const bool zeroIfTrue = !zeroIfFalse && isZero(2);
    if (!zeroIfTrue) push(instruction, 2);
    if (!zeroIfFalse) push(instruction, 3);
    push(instruction, 0);
    push(instruction, 1);
    code_.op(instruction.math == Math::selectLess ? Simd::less : Simd::equal);
    if (zeroIfFalse) return code_.op(Simd::bitAnd);
    if (zeroIfTrue) return code_.op(Simd::bitAndNot);
    code_.op(code_.relaxed ? Simd::relaxedLaneSelect : Simd::bitSelect);
  }

  void math(const Instruction& instruction) {
    static constexpr std::array kDirect = {Simd::add, Simd::sub, Simd::mul, Simd::div, Simd::max, Simd::floor};
    if (instruction.math == Math::exp) return wasm::emitExp(code_, locals_[instruction.operands[0]], scratch_);
    if (instruction.math == Math::log) return wasm::emitLog(code_, locals_[instruction.operands[0]], scratch_);
    if (instruction.math >= Math::selectLess) return select(instruction);
    if (instruction.math == Math::multiplyAdd) {
      push(instruction, 0);
      push(instruction, 1);
      return code_.multiplyAdd([&] { push(instruction, 2); });
    }
    pushAll(instruction);
    code_.op(instruction.math == Math::sqrt ? Simd::sqrt : kDirect[static_cast<size_t>(instruction.math)]);
  }

  void number(const Instruction& instruction) {
    switch (instruction.code) {
      case IrOp::literal:
      case IrOp::variable:
        return code_.splat(instruction.value);
      case IrOp::toScalar:
        push(instruction, 0);
        code_.op(Opcode::f32FromI32);
        return code_.op(Simd::splat);
      case IrOp::load:
        return load(instruction);
      case IrOp::pack:
        return pack(instruction);
      case IrOp::shuffle:
        pushAll(instruction);
        return code_.shuffle(instruction.number);
      default:
        require(instruction.code == IrOp::math, "wasm has every instruction of its loop IR");
        return math(instruction);
    }
  }

  void accumulate(const Instruction& instruction) {
    push(instruction, 1);
    if (instruction.operands.size() == 3) {
      push(instruction, 2);
      code_.multiplyAdd([&] { push(instruction, 0); });
    } else {
      push(instruction, 0);
      code_.op(instruction.math == Math::max ? Simd::max : Simd::add);
    }
    code_.set(locals_[instruction.operands[0]]);
  }

  /// A list is the address of its end. The entry is always written, and kept by moving the end, so nothing branches.
  void listIfNonzero(const Instruction& instruction) {
    push(instruction, 0);
    push(instruction, 1);
    code_.op(Opcode::i32Store);
    code_.memory(0);
    push(instruction, 2);
    code_.op(Opcode::i32Load);
    code_.memory(instruction.number);
    code_.integer(0);
    code_.op(Opcode::i32NotEqual);
    code_.integer(4);
    code_.op(Opcode::i32Mul);
    push(instruction, 0);
    code_.op(Opcode::i32Add);
    code_.set(locals_[instruction.operands[0]]);
  }

  /// With a loop's counter on the stack, tests whether it is short of its end.
  void testCounter(const Instruction& loop) {
    if (loop.code == IrOp::loop) {
      code_.integer(loop.number);
    } else {
      code_.get(loop.code == IrOp::items ? kEnd : locals_[loop.operands[0]]);
    }
    code_.op(Opcode::i32NotEqual);
  }

  /// Loops test at their end, and those that may be empty test at their start too.
  void open(int id) {
    const Instruction& block = ir_[id];
    if (block.code == IrOp::whenLess) {
      pushAll(block);
      code_.op(Simd::less);
      code_.op(Simd::i32ExtractLane);
      code_.byte(0);
      return code_.op(Opcode::beginIf, kNoResult);
    }
    if (block.code == IrOp::loop) {
      code_.integer(0);
      code_.set(locals_[id]);
    } else {
      code_.get(block.code == IrOp::items ? kBegin : kScratchAddress);
      code_.op(Opcode::localTee, locals_[id]);
      testCounter(block);
      code_.op(Opcode::beginIf, kNoResult);
    }
    code_.op(Opcode::loop, kNoResult);
  }

  void close(int id) {
    const Instruction& block = ir_[id];
    if (block.code != IrOp::whenLess) {
      code_.get(locals_[id]);
      code_.integer(block.code == IrOp::eachListed ? 4 : 1);
      code_.op(Opcode::i32Add);
      code_.op(Opcode::localTee, locals_[id]);
      testCounter(block);
      code_.op(Opcode::branchIf, 0);
      code_.op(Opcode::end);
    }
    if (block.code != IrOp::loop) code_.op(Opcode::end);
  }

  void statement(int id) {
    const Instruction& instruction = ir_[id];
    switch (instruction.code) {
      case IrOp::accumulate:
        return accumulate(instruction);
      case IrOp::store:
        push(instruction, 1);
        push(instruction, 0);
        code_.op(Simd::store);
        return code_.memory(instruction.number);
      case IrOp::scratch:
      case IrOp::list:
        code_.get(kScratchAddress);
        return code_.set(locals_[id]);
      case IrOp::listIfNonzero:
        return listIfNonzero(instruction);
      case IrOp::end:
        return close(instruction.operands[0]);
      default:
        return open(id);
    }
  }

  const Kernel& kernel_;
  const LoopIr& ir_;
  std::vector<int> locals_;
  int firstVector_ = 0;
  int scratch_ = 0;
  wasm::Assembler code_;
};

}  // namespace

std::vector<uint8_t> emitWasmFunction(const Kernel& kernel, const LoopIr& ir, const Target& target) {
  return FunctionWriter(kernel, ir, target).run();
}

}  // namespace hg
