// A load becomes one scalar, one vector or four scalars, by how its place moves from lane to lane.
#include "compile/lanes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hg {
namespace {

/// Arithmetic on literals. The result is a float, where a shader's compiler would use more precision or refuse.
float compute(Math op, float a, float b) {
  // clang-format off
  switch (op) {
    case Math::add:   return a + b;
    case Math::sub:   return a - b;
    case Math::mul:   return a * b;
    case Math::div:   return a / b;
    case Math::max:   return std::max(a, b);
    case Math::floor: return std::floor(a);
    case Math::exp:   return std::exp(a);
    case Math::log:   return std::log(a);
    default:          return std::sqrt(a);
  }
  // clang-format on
}

}  // namespace

void Binding::set(const Index& variable, const Index& value) {
  if (!variable.isConstant()) variables[variable.terms[0].atom] = value;
}

Index Binding::valueOf(const Index& variable) const {
  return variable.isConstant() ? variable : variables.at(variable.terms[0].atom);
}

Vectoriser::Vectoriser(const Kernel& kernel, const Target& target)
    : kernel_(kernel), target_(target), indices_(kernel.indices), lane_(indices_.variable(kLanes)) {}

Index Vectoriser::counter(int instruction, int64_t size) {
  const auto [place, isNew] = counters_.try_emplace(instruction);
  if (isNew) {
    place->second = indices_.variable(size);
    if (size > 1) instructionOfAtom_[place->second.terms[0].atom] = instruction;
  }
  return place->second;
}

Index Vectoriser::pinned(const Index& index, int64_t size) {
  if (size == 1) return 0;
  const std::vector<int> terms = {instruction(index), instruction(0)};
  return counter(builder_.statement({.code = IrOp::sum, .type = IrType::index, .operands = terms}), size);
}

int Vectoriser::literal(float value) {
  return builder_.value({.code = IrOp::literal, .type = IrType::scalar, .value = value});
}

int Vectoriser::math(Math op, std::vector<int> operands) {
  if (op < Math::multiplyAdd && isLiteral(operands[0]) && isLiteral(operands.back())) {
    const float folded = compute(op, builder_[operands[0]].value, builder_[operands.back()].value);
    // NaN has no literal in a shader, and no place in an ordered table.
    if (!std::isnan(folded)) return literal(folded);
  }
  IrType type = IrType::scalar;
  for (const int operand : operands) type = std::max(type, builder_[operand].type);
  return builder_.value({.code = IrOp::math, .type = type, .operands = std::move(operands), .math = op});
}

int Vectoriser::pack(const std::vector<int>& scalars) {
  return builder_.value({.code = IrOp::pack, .type = IrType::vector, .operands = scalars});
}

int Vectoriser::atomInstruction(int atom) {
  if (const auto known = instructionOfAtom_.find(atom); known != instructionOfAtom_.end()) return known->second;
  const Atom& form = indices_[atom];
  Instruction made{
      .code = IrOp::confined, .type = IrType::index, .operands = {instruction(form.of)}, .number = form.size};
  if (form.kind != AtomKind::confined) {
    made.code = form.kind == AtomKind::quotient ? IrOp::quotient : IrOp::remainder;
    made.value = static_cast<float>(indices_.range(form.of).high);
  }
  return instructionOfAtom_[atom] = builder_.value(made);
}

// Terms are added from the outermost loop inwards, so each loop adds only its own.
int Vectoriser::instruction(const Index& index) {
  const Extent range = indices_.range(index);
  largestIndex_ = std::max({largestIndex_, range.high, range.high - range.low});
  std::multimap<int, int> byDepth;
  for (const auto& [atom, factor] : index.terms) {
    int term = atomInstruction(atom);
    if (factor != 1)
      term = builder_.value({.code = IrOp::scaled, .type = IrType::index, .operands = {term}, .number = factor});
    byDepth.emplace(builder_.depth(term), term);
  }
  int total = -1;
  const auto add = [&](int term) {
    total = total < 0 ? term : builder_.value({.code = IrOp::sum, .type = IrType::index, .operands = {total, term}});
  };
  for (const auto& [depth, term] : byDepth) add(term);
  if (index.constant != 0 || total < 0)
    add(builder_.value({.code = IrOp::integer, .type = IrType::index, .number = index.constant}));
  return total;
}

Instruction Vectoriser::atAddress(Instruction access, int start, const Index& bytes) {
  // The fixed offset cannot be negative, and the sum of the two does not wrap.
  access.number = std::max<int64_t>(0, std::min(bytes.constant, indices_.range(bytes).low));
  access.operands.push_back(instruction(counter(start, 2) + bytes - access.number));
  return access;
}

int Vectoriser::loadScratch(int scratch, const Index& vector) {
  return builder_.value(
      atAddress({.code = IrOp::load, .type = IrType::vector, .buffer = kScratch}, scratch, vector * 16));
}

void Vectoriser::storeScratch(int scratch, const Index& vector, int value) {
  builder_.statement(atAddress({.code = IrOp::store, .operands = {value}, .buffer = kScratch}, scratch, vector * 16));
}

void Vectoriser::listIfNonzero(int list, const Index& entry, int loaded) {
  const Instruction load = builder_[loaded];
  builder_.statement(
      {.code = IrOp::listIfNonzero, .operands = {list, instruction(entry), load.operands[0]}, .number = load.number});
}

/// The x and y of a group.
std::vector<int> Vectoriser::texel(const BufferLayout& layout, const Index& group) {
  if (!layout.isStack()) {
    return {instruction(indices_.remainder(group, layout.width)), instruction(indices_.quotient(group, layout.width))};
  }
  const BufferLayout step = layout.oneStep();
  const int across = layout.width / step.width;
  const Index time = indices_.quotient(group, step.groups());
  const Index within = indices_.remainder(group, step.groups());
  return {instruction((indices_.remainder(time, across) * step.width) + indices_.remainder(within, step.width)),
          instruction((indices_.quotient(time, across) * step.height) + indices_.quotient(within, step.width))};
}

/// A load or store of the element at `place` on wasm, and of the group that holds it on a GPU.
Instruction Vectoriser::access(IrOp code, int buffer, const Index& place) {
  const BufferLayout& layout = code == IrOp::load ? kernel_.inputs[buffer] : kernel_.destinations[buffer];
  Instruction made{.code = code, .buffer = buffer};
  if (target_.backend == Backend::wasm) {
    const int slot = code == IrOp::load ? buffer : sizeOf(kernel_.inputs) + buffer;
    const int start = builder_.value({.code = IrOp::address, .type = IrType::index, .number = slot});
    const Index skipped = block_ * (kernel_.isLocal(slot) ? layout.groups() / kernel_.blocks * kLanes : 0);
    return atAddress(made, start, (place - skipped) * layout.elementBytes());
  }
  const Index group = indices_.quotient(place, kLanes);
  if (!target_.usesTextures()) {
    made.operands = {instruction(group)};
  } else if (code == IrOp::load) {
    made.operands = texel(layout, group);
  }
  return made;
}

int Vectoriser::load(int input, const Index& place, IrType type) {
  Instruction made = access(IrOp::load, input, place);
  made.type = target_.backend == Backend::wasm ? type : IrType::vector;
  const int loaded = builder_.value(made);
  if (made.type == type) return loaded;
  const Index lane = indices_.remainder(place, kLanes);
  Instruction pick{.code = IrOp::lane, .type = IrType::scalar, .operands = {loaded}, .number = lane.constant};
  if (!lane.isConstant()) pick.operands.push_back(instruction(lane));
  return builder_.value(pick);
}

void Vectoriser::store(int output, int value, const Index& group, const Index& time) {
  if (kernel_.output.type == ElementType::float16) {
    // Saturating keeps an overflow from becoming an infinity, and then a NaN.
    constexpr float kLargestHalf = 65504;
    value = math(Math::selectLess, {literal(kLargestHalf), value, literal(kLargestHalf), value});
    value = math(Math::selectLess, {value, literal(-kLargestHalf), literal(-kLargestHalf), value});
  }
  const BufferLayout& destination = kernel_.destinations[output];
  const Index step = destination.isStack() ? indices_.remainder(time, destination.steps.perShard) : Index();
  Instruction made = access(IrOp::store, output, ((step * kernel_.output.groups()) + group) * kLanes);
  made.operands.insert(made.operands.begin(), value);
  builder_.statement(made);
}

int Vectoriser::position(const Index& index) {
  if (indices_.dependsOn(index, lane_)) {
    const Index first = index - lane_;
    std::vector<int> lanes(kLanes);
    for (int lane = 0; lane < kLanes; lane++) lanes[lane] = literal(static_cast<float>(first.constant + lane));
    return first.isConstant() ? pack(lanes) : math(Math::add, {position(first - first.constant), pack(lanes)});
  }
  if (index.isConstant()) return literal(static_cast<float>(index.constant));
  return builder_.value({.code = IrOp::toScalar, .type = IrType::scalar, .operands = {instruction(index)}});
}

Binding Vectoriser::laneOf(const Binding& binding, int lane) {
  Binding single{binding.variables};
  if (binding.lanes != nullptr && binding.lanes->size > 1) {
    Index& value = single.variables[binding.lanes->variable.terms[0].atom];
    value = indices_.confine(value + lane, binding.lanes->size);
  }
  return single;
}

int Vectoriser::masked(int value, const Binding& binding, float filling) {
  const Axis& axis = *binding.lanes;
  const Index along = binding.valueOf(axis.variable) + lane_;
  if (indices_.range(along).high < axis.size) return value;
  return math(Math::selectLess, {position(along), position(axis.size), value, literal(filling)});
}

/// A load or a position.
int Vectoriser::fetch(int expression, Binding& binding) {
  const Expression& wanted = kernel_.expressions[expression];
  bool dataVaries = false;
  const auto leaf = [&](int atom) -> Index {
    const Atom& form = kernel_.indices[atom];
    if (form.kind == AtomKind::variable) {
      const bool hasLanes = binding.lanes != nullptr && binding.lanes->variable.factorOf(atom) != 0;
      return hasLanes ? binding.variables.at(atom) + lane_ : binding.variables.at(atom);
    }
    const int value = evaluate(form.id, binding);
    dataVaries |= builder_[value].type == IrType::vector;
    if (dataVaries) return 0;
    const int whole = builder_.value({.code = IrOp::toIndex, .type = IrType::index, .operands = {value}});
    return counter(
        builder_.value({.code = IrOp::confined, .type = IrType::index, .operands = {whole}, .number = form.size}),
        form.size);
  };
  const Index index = indices_.substitute(wanted.index, leaf, lane_);
  const Movement movement = dataVaries ? Movement::scattered : indices_.movement(index, lane_);

  if (movement != Movement::scattered && wanted.kind == ExpressionKind::position) return position(index);
  if (movement == Movement::still) return load(wanted.source, index, IrType::scalar);
  if (movement == Movement::contiguous &&
      (target_.backend == Backend::wasm || indices_.remainder(index - lane_, kLanes) == Index())) {
    return load(wanted.source, index - lane_, IrType::vector);
  }
  std::vector<int> scalars;
  for (int lane = 0; lane < kLanes; lane++) {
    Binding single = laneOf(binding, lane);
    scalars.push_back(evaluate(expression, single));
  }
  return pack(scalars);
}

int Vectoriser::evaluate(int expression, Binding& binding) {
  if (const auto known = binding.known.find(expression); known != binding.known.end()) return known->second;
  const Expression& wanted = kernel_.expressions[expression];
  if (wanted.kind == ExpressionKind::number) return literal(wanted.number);
  std::vector<int> operands;
  for (const int operand : wanted.operands) {
    // Of a choice that is made at compile time, only one side is written out.
    if (operands.size() == 2 && wanted.math >= Math::selectLess && isLiteral(operands[0]) && isLiteral(operands[1])) {
      const float a = builder_[operands[0]].value;
      const float b = builder_[operands[1]].value;
      return evaluate(wanted.operands[(wanted.math == Math::selectLess ? a < b : a == b) ? 2 : 3], binding);
    }
    operands.push_back(evaluate(operand, binding));
  }
  const int result = wanted.kind == ExpressionKind::math ? math(wanted.math, operands) : fetch(expression, binding);
  return binding.known[expression] = result;
}

}  // namespace hg
