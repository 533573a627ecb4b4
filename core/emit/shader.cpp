// Values that are used once are written where they are used, so that a shader reads as formulas.
#include "emit/shader.h"

#include <algorithm>
#include <array>
#include <vector>

namespace hg {
namespace {

/// A shader may assume that infinities do not occur, and WGSL refuses one as a constant.
std::string floatText(float value) {
  constexpr float kLargest = 3.4e38F;
  const std::string text = shortestDecimal(std::clamp(value, -kLargest, kLargest));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

class ShaderPrinter {
 public:
  ShaderPrinter(const LoopIr& ir, const Dialect& dialect, const Target& target)
      : ir_(ir),
        dialect_(dialect),
        target_(target),
        texts_(ir.instructions.size()),
        loose_(texts_.size()),
        fixed_(texts_.size()) {}

  std::string run() {
    // A value stays in place if a loop opens or closes before its only use.
    std::vector<int> uses(texts_.size());
    std::vector<int> stretches(texts_.size());
    int stretch = 0;
    for (const int id : ir_.order) {
      if (ir_[id].code >= IrOp::items) stretch++;
      stretches[id] = stretch;
      for (const int operand : ir_[id].operands) uses[operand] += stretches[operand] == stretch ? 1 : 2;
    }
    for (const int id : ir_.order) {
      if (ir_[id].code >= IrOp::variable) {
        statement(id);
      } else {
        define(id, uses[id]);
      }
    }
    return body_;
  }

 private:
  void line(const std::string& text) { body_ += cat(std::string(static_cast<size_t>(depth_) * 2, ' '), text, "\n"); }

  std::string newName(char prefix) { return cat(prefix, names_++); }
  std::string index(int64_t value) const { return cat(value, dialect_.indexSuffix); }
  /// An operand of an infix operator.
  std::string tight(int id) const { return loose_[id] ? cat("(", texts_[id], ")") : texts_[id]; }
  std::string as(IrType type, int id) const {
    return ir_[id].type == type ? texts_[id] : cat(dialect_.vectorType, "(", texts_[id], ")");
  }

  void define(int id, int uses) {
    constexpr size_t kLongestInline = 48;
    const Instruction& instruction = ir_[id];
    const IrOp code = instruction.code;
    const std::vector<int>& x = instruction.operands;
    // Arithmetic on constants alone may not be finite, which WGSL refuses and ANGLE folds to zero. With one operand in
    // a variable, it gives what it would give on data.
    const bool isFixed = std::ranges::all_of(x, [&](int operand) { return fixed_[operand]; });
    const bool computes = code == IrOp::math || code == IrOp::toIndex;
    if (isFixed && computes) name(x[0], texts_[x[0]]);
    fixed_[id] = code == IrOp::literal || (code == IrOp::pack && isFixed);
    const std::string text = instruction.type == IrType::index ? indexValue(instruction) : numberValue(instruction);
    const bool isName = code == IrOp::integer || code == IrOp::literal || (code == IrOp::lane && x.size() == 1);
    if (isName || (uses == 1 && code != IrOp::load && text.size() <= kLongestInline)) {
      texts_[id] = text;
      loose_[id] = text[0] == '-' || code == IrOp::sum || code == IrOp::scaled || code == IrOp::quotient ||
                   code == IrOp::remainder ||
                   (code == IrOp::math && (instruction.math <= Math::div || instruction.math >= Math::selectLess));
      return;
    }
    name(id, text);
  }

  /// Declares a variable that holds `text`, which from here on stands for the value.
  void name(int id, const std::string& text) {
    const std::array types = {dialect_.indexType, dialect_.scalarType, dialect_.vectorType};
    const size_t type = static_cast<size_t>(ir_[id].type) - 1;
    const std::string variable = newName("isv"[type]);
    line(fillPattern(dialect_.constant, {std::string(types[type]), variable, text}));
    texts_[id] = variable;
    loose_[id] = fixed_[id] = false;
  }

  std::string indexValue(const Instruction& instruction) const {
    const std::vector<int>& x = instruction.operands;
    const int64_t number = instruction.number;
    const bool isWide = instruction.value > (1 << 20);
    // clang-format off
    switch (instruction.code) {
      case IrOp::integer:   return index(number);
      case IrOp::step:      return std::string(dialect_.step);
      case IrOp::time:      return std::string(dialect_.time);
      case IrOp::fragment:  return number == 0 ? "texel.x" : "texel.y";
      case IrOp::sum:       return cat(texts_[x[0]], " + ", texts_[x[1]]);
      case IrOp::scaled:    return cat(tight(x[0]), " * ", index(number));
      case IrOp::quotient:  return fillPattern(isWide ? dialect_.wideQuotient : dialect_.quotient, {texts_[x[0]], index(number)});
      case IrOp::remainder: return fillPattern(isWide ? dialect_.wideRemainder : dialect_.remainder, {texts_[x[0]], index(number)});
      case IrOp::confined:  return cat("clamp(", texts_[x[0]], ", ", index(0), ", ", index(number - 1), ")");
      default:              return fillPattern(dialect_.toIndex, {texts_[x[0]]});
    }
    // clang-format on
  }

  std::string list(const std::vector<int>& operands) const {
    std::vector<std::string> texts;
    for (const int operand : operands) texts.push_back(texts_[operand]);
    return cat("(", join(texts, ", "), ")");
  }

  std::string lane(int vector, int64_t number) const { return cat(tight(vector), ".", "xyzw"[number]); }

  std::string numberValue(const Instruction& instruction) const {
    const std::vector<int>& x = instruction.operands;
    // clang-format off
    switch (instruction.code) {
      case IrOp::literal:  return floatText(instruction.value);
      case IrOp::toScalar: return fillPattern(dialect_.toScalar, {texts_[x[0]]});
      case IrOp::load:     return cat("load", instruction.buffer, list(x));
      case IrOp::pack:     return cat(dialect_.vectorType, list(x));
      case IrOp::lane:     return x.size() == 1 ? lane(x[0], instruction.number) : fillPattern(dialect_.lane, {texts_[x[0]], texts_[x[1]]});
      default:             return math(instruction);
    }
    // clang-format on
  }

  std::string math(const Instruction& instruction) const {
    const std::vector<int>& x = instruction.operands;
    const Math op = instruction.math;
    const IrType type = instruction.type;
    if (op <= Math::div) return cat(tight(x[0]), " ", "+-*/"[static_cast<size_t>(op)], " ", tight(x[1]));
    if (op == Math::max) return cat("max(", as(type, x[0]), ", ", as(type, x[1]), ")");
    if (op == Math::exp && target_.exp2) return cat("exp2(", tight(x[0]), " * 1.442695)");
    if (op == Math::log && target_.log2) return cat("(log2", list(x), " * 0.6931472)");
    if (op < Math::selectLess) return cat(mathName(op), list(x));
    const bool isLess = op == Math::selectLess;
    if (ir_[x[0]].type == IrType::scalar && ir_[x[1]].type == IrType::scalar) {
      const auto side = [&](int id) { return ir_[id].type == type ? tight(id) : as(type, id); };
      return fillPattern(dialect_.scalarSelect,
                         {cat(tight(x[0]), isLess ? " < " : " == ", tight(x[1])), side(x[2]), side(x[3])});
    }
    const std::string test =
        fillPattern(isLess ? dialect_.vectorLess : dialect_.vectorEqual, {as(type, x[0]), as(type, x[1])});
    return fillPattern(dialect_.vectorSelect, {test, as(type, x[2]), as(type, x[3])});
  }

  void accumulate(const Instruction& instruction) {
    const std::vector<int>& x = instruction.operands;
    const std::string& total = texts_[x[0]];
    if (instruction.math == Math::max) return line(cat(total, " = max(", total, ", ", as(IrType::vector, x[1]), ");"));
    line(cat(total, " += ", x.size() == 2 ? texts_[x[1]] : cat(tight(x[1]), " * ", tight(x[2])), ";"));
  }

  void statement(int id) {
    const Instruction& instruction = ir_[id];
    const std::vector<int>& x = instruction.operands;
    switch (instruction.code) {
      case IrOp::variable:
        texts_[id] = cat("total", totals_++);
        return line(fillPattern(dialect_.variable, {std::string(dialect_.vectorType), texts_[id],
                                                    cat(dialect_.vectorType, "(", floatText(instruction.value), ")")}));
      case IrOp::accumulate:
        return accumulate(instruction);
      case IrOp::store:
        return line(fillPattern(dialect_.store, {cat(instruction.buffer), as(IrType::vector, x[0]), texts_[x.back()]}));
      case IrOp::end:
        depth_--;
        return line("}");
      default:
        texts_[id] = instruction.code == IrOp::items ? "item" : newName('k');
        line(fillPattern(instruction.code == IrOp::items ? dialect_.items : dialect_.loop,
                         {texts_[id], index(instruction.number)}));
        depth_++;
    }
  }

  const LoopIr& ir_;
  const Dialect& dialect_;
  const Target& target_;
  std::vector<std::string> texts_;
  /// Whether a text needs brackets next to an operator.
  std::vector<bool> loose_;
  /// Whether a text is a constant expression.
  std::vector<bool> fixed_;
  std::string body_;
  int depth_ = 1;
  int names_ = 0;
  int totals_ = 0;
};

}  // namespace

std::string fillPattern(std::string_view pattern, std::initializer_list<std::string> operands) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); i++) {
    if (pattern[i] == '$') {
      text += operands.begin()[pattern[++i] - '0'];
    } else {
      text += pattern[i];
    }
  }
  return text;
}

std::string printShaderBody(const LoopIr& ir, const Dialect& dialect, const Target& target) {
  return ShaderPrinter(ir, dialect, target).run();
}

}  // namespace hg
