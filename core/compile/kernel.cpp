// What can be said about a kernel from its description.
#include "compile/kernel.h"

#include <algorithm>
#include <array>

namespace hg {
namespace {

Shape sizesOf(const std::vector<Axis>& axes) {
  Shape sizes;
  for (const Axis& axis : axes) sizes.push_back(axis.size);
  return sizes;
}

std::string references(const std::vector<int>& expressions) {
  std::string text;
  for (const int expression : expressions) text += cat(" %", expression);
  return text;
}

std::string printLayout(const BufferLayout& layout) {
  return cat(
      typeName(layout.type), Shape{layout.rows, layout.columns},
      layout.width > 0 ? cat(" in ", layout.width, "x", layout.height) : "", layout.growable ? " growable" : "",
      layout.isStack() ? cat(" stacks ", Shape{layout.steps.perShard, layout.steps.width, layout.steps.height}) : "");
}

}  // namespace

const char* mathName(Math math) {
  static constexpr std::array kNames = {"add", "sub", "mul",  "div",         "max",        "floor",
                                        "exp", "log", "sqrt", "multiplyAdd", "selectLess", "selectEqual"};
  return kNames[static_cast<size_t>(math)];
}

std::string Kernel::name() const {
  if (reductions.empty()) return cat("map ", sizesOf(axes));
  if (scatters()) return cat("scatter ", sizesOf(reducedAxes), " into ", sizesOf(axes));
  return cat(reductions[0].factors.size() == 2 ? "contract " : "reduce ", sizesOf(axes), " over ",
             sizesOf(reducedAxes));
}

std::vector<bool> Kernel::insideLoops() const {
  std::vector<bool> inside(expressions.size());
  for (const Reduction& reduction : reductions) {
    for (const int factor : reduction.factors) inside[factor] = true;
  }
  for (int id = sizeOf(expressions) - 1; id >= 0; id--) {
    for (const int operand : expressions[id].operands) inside[operand] = inside[operand] || inside[id];
  }
  return inside;
}

int64_t Kernel::flops() const {
  const int64_t terms = elementCount(sizesOf(reducedAxes));
  const int64_t length = scatters() ? ceilDiv(terms, int64_t{axes[0].size}) : terms;
  const std::vector<bool> inside = insideLoops();
  int64_t perElement = 0;
  for (const Reduction& reduction : reductions) perElement += length * sizeOf(reduction.factors);
  for (int id = 0; id < sizeOf(expressions); id++) {
    if (expressions[id].kind != ExpressionKind::math) continue;
    perElement += (inside[id] ? length : 1) * (expressions[id].math == Math::multiplyAdd ? 2 : 1);
  }
  return perElement * elementCount(sizesOf(axes));
}

int64_t Kernel::bytes() const {
  int64_t total = output.bytes() * sizeOf(results);
  for (int i = 0; i < sizeOf(inputs); i++) {
    const BufferLayout& input = inputs[i];
    const bool readsOneStep = std::ranges::any_of(expressions, [&](const Expression& load) {
      return load.kind == ExpressionKind::load && load.source == i && indices.dependsOn(load.index, time);
    });
    if (input.growable) {
      // Of a data set, a kernel reads about as many elements as it writes.
      total += output.groups() * kLanes * input.elementBytes();
    } else if (readsOneStep) {
      total += input.isStack() ? input.oneStep().bytes() : input.bytes() / (indices.range(time).high + 1);
    } else {
      total += input.bytes();
    }
  }
  return total;
}

std::string Kernel::print() const {
  std::string text = cat(name(), blocks > 1 ? cat(" in ", blocks, " blocks, local ", locals) : "", "\n");
  for (const BufferLayout& destination : destinations) text += cat("to ", printLayout(destination), "\n");
  for (int i = 0; i < sizeOf(inputs); i++) {
    text += cat("in", i, ": ", printLayout(inputs[i]), followsOutput[i] ? ", shard by shard" : "",
                overwrittenBy[i] < 0 ? "" : cat(", out", overwrittenBy[i]), "\n");
  }
  for (const Index& parameter : {step, time})
    text += cat(indices.print(parameter), " <= ", indices.range(parameter).high, "\n");
  for (const Axis& axis : reducedAxes) text += cat(indices.print(axis.variable), " is reduced\n");
  for (int id = 0; id < sizeOf(expressions); id++) {
    const Expression& expression = expressions[id];
    text += cat("%", id, " = ");
    switch (expression.kind) {
      case ExpressionKind::number:
        text += cat(expression.number);
        break;
      case ExpressionKind::position:
        text += indices.print(expression.index);
        break;
      case ExpressionKind::load:
        text += cat("in", expression.source, "[", indices.print(expression.index), "]");
        break;
      case ExpressionKind::total:
        text += cat("total ", mathName(reductions[expression.source].math),
                    references(reductions[expression.source].factors));
        break;
      case ExpressionKind::math:
        text += cat(mathName(expression.math), references(expression.operands));
        break;
    }
    text += '\n';
  }
  if (scatters()) text += cat("row = %", reductions[0].row, "\n");
  return cat(text, "out =", references(results), "\n");
}

}  // namespace hg
