// Prints the loop IR as the body of a shader. A shading language is a table of patterns.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "compile/loop_ir.h"
#include "compile/target.h"

namespace hg {

/// In a pattern, $0, $1 and so on stand for the operands that its comment lists.
struct Dialect {
  std::string_view indexType;
  std::string_view scalarType;
  std::string_view vectorType;
  /// What follows the digits of an index.
  std::string_view indexSuffix;
  /// type, name, value
  std::string_view constant;
  std::string_view variable;
  /// counter, count
  std::string_view loop;
  std::string_view items;
  /// index, divisor. The wide forms are for indices that a float division could get wrong.
  std::string_view quotient;
  std::string_view remainder;
  std::string_view wideQuotient;
  std::string_view wideRemainder;
  /// value
  std::string_view toIndex;
  std::string_view toScalar;
  /// nothing
  std::string_view step;
  std::string_view time;
  /// vector, index
  std::string_view lane;
  /// a, b
  std::string_view vectorLess;
  std::string_view vectorEqual;
  /// condition, if true, if false
  std::string_view scalarSelect;
  std::string_view vectorSelect;
  /// output, value, group
  std::string_view store;
};

std::string fillPattern(std::string_view pattern, std::initializer_list<std::string> operands);

/// The statements, indented by one level. Input i is read by a function `load<i>`, which the caller defines.
std::string printShaderBody(const LoopIr& ir, const Dialect& dialect, const Target& target);

}  // namespace hg
