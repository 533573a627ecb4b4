// The dialect of WGSL, and what stands before main().
#include "emit/wgsl/wgsl.h"

#include "emit/shader.h"

namespace hg {
namespace {

// WGSL refuses a constant expression that overflows or divides by zero. Lowering folds those before they get here.
constexpr Dialect kWgsl = {
    .indexType = "i32",
    .scalarType = "f32",
    .vectorType = "vec4f",
    .indexSuffix = "",
    .constant = "let $1 = $2;",
    .variable = "var $1 = $2;",
    .loop = "for (var $0 = 0; $0 < $1; $0++) {",
    .items = "if ($0 < $1) {",
    .quotient = "i32(u32($0) / $1u)",
    .remainder = "i32(u32($0) % $1u)",
    .wideQuotient = "i32(u32($0) / $1u)",
    .wideRemainder = "i32(u32($0) % $1u)",
    .toIndex = "i32($0)",
    .toScalar = "f32($0)",
    .step = "parameter(0)",
    .argument = "parameter($0 + 1)",
    .lane = "lane($0, $1)",
    .vectorLess = "($0) < ($1)",
    .vectorEqual = "($0) == ($1)",
    .scalarSelect = "select($2, $1, ($0))",
    .vectorSelect = "select($2, $1, ($0))",
    .store = "out$0[$2] = $1;",
};

/// An input that is updated in place has no binding of its own, since a buffer cannot be bound both ways at once.
std::string declareInput(const Kernel& kernel, int i) {
  const bool isBytes = kernel.inputs[i].type == ElementType::uint8;
  if (kernel.overwrittenBy[i] >= 0) {
    return cat("fn load", i, "(group: i32) -> vec4f { return out", kernel.overwrittenBy[i], "[group]; }\n");
  }
  return fillPattern(
      "@group(0) @binding($1) var<storage, read> in$0: array<$2>;\nfn load$0(group: i32) -> vec4f { return $3; }\n",
      {cat(i), cat(sizeOf(kernel.results) + i), isBytes ? "u32" : "vec4f",
       isBytes ? cat("unpack4x8unorm(in", i, "[group])") : cat("in", i, "[group]")});
}

}  // namespace

std::string emitWgsl(const Kernel& kernel, const Routine& routine) {
  std::string source = cat("// ", kernel.name(), "\n");
  for (int i = 0; i < sizeOf(kernel.results); i++) {
    source += cat("@group(0) @binding(", i, ") var<storage, read_write> out", i, ": array<vec4f>;\n");
  }
  for (int i = 0; i < sizeOf(kernel.inputs); i++) source += declareInput(kernel, i);
  if (!kernel.parameters[0].isConstant() || kernel.parameters.size() > 1) {
    source += cat("@group(1) @binding(0) var<uniform> parameters: array<vec4i, ", ceilDiv(sizeOf(kernel.parameters), 4),
                  ">;\nfn parameter(i: i32) -> i32 { return parameters[i / 4][i % 4]; }\n");
  }
  const std::string body = printShaderBody(routine, kWgsl);
  if (body.contains("lane(")) {
    source +=
        "fn lane(v: vec4f, i: i32) -> f32 { return select(select(v.w, v.z, i < 3), select(v.y, v.x, i < 1), i < 2); "
        "}\n";
  }
  return cat(source, "\n@compute @workgroup_size(64)\nfn main(@builtin(global_invocation_id) id: vec3u) {\n",
             "  let item = i32(id.x + id.y * 64u * 32768u);\n", body, "}\n");
}

}  // namespace hg
