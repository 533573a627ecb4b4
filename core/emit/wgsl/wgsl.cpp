// The dialect of WGSL, and what stands before main().
#include "emit/wgsl/wgsl.h"

#include <array>

#include "emit/shader.h"

namespace hg {
namespace {

// WGSL refuses a constant expression that overflows or divides by zero. Lowering folds those before they get here.
// Indices go by an alias of their type, since the variable that is called i32 hides the type of that name.
constexpr Dialect kWgsl = {
    .indexType = "Index",
    .scalarType = "f32",
    .vectorType = "vec4f",
    .indexSuffix = "",
    .constant = "let $1 = $2;",
    .variable = "var $1 = $2;",
    .loop = "for (var $0 = 0; $0 < $1; $0++) {",
    .items = "if ($0 < $1) {",
    .quotient = "Index(u32($0) / $1u)",
    .remainder = "Index(u32($0) % $1u)",
    .wideQuotient = "Index(u32($0) / $1u)",
    .wideRemainder = "Index(u32($0) % $1u)",
    .toIndex = "Index($0)",
    .toScalar = "f32($0)",
    .step = "parameter(0)",
    .argument = "parameter($0 + 1)",
    .lane = "lane($0, $1)",
    .vectorLess = "($0) < ($1)",
    .vectorEqual = "($0) == ($1)",
    .scalarSelect = "select($2, $1, ($0))",
    .vectorSelect = "select($2, $1, ($0))",
    .store = "",
};

/// How a group is held, read and written, by ElementType. Packing halves needs no feature of the device.
struct Storage {
  std::string_view type;
  std::string_view load;
  std::string_view store;
};

constexpr std::array kStorage = {
    Storage{"vec4f", "$0", "out$0[$2] = $1;"},
    Storage{"u32", "unpack4x8unorm($0)", ""},
    Storage{"vec2u", "vec4f(unpack2x16float($0.x), unpack2x16float($0.y))", "out$0[$2] = halves($1);"},
};

const Storage& storageOf(const Layout& layout) { return kStorage[static_cast<size_t>(layout.type)]; }

/// With a fixed size, the browser checks each access against a constant, and need not ask for the buffer's length.
std::string arrayType(const Layout& layout) {
  return cat("array<", storageOf(layout).type, layout.growable ? "" : cat(", ", layout.groups()), ">");
}

/// An input that is updated in place has no binding of its own, since a buffer cannot be bound both ways at once.
std::string declareInput(const Kernel& kernel, int i) {
  const Storage& storage = storageOf(kernel.inputs[i]);
  const int output = kernel.overwrittenBy[i];
  const std::string load =
      cat("fn load", i, "(group: i32) -> vec4f { return ",
          fillPattern(storage.load, {output < 0 ? cat("in", i, "[group]") : cat("out", output, "[group]")}), "; }\n");
  if (output >= 0) return load;
  return cat("@group(0) @binding(", sizeOf(kernel.results) + i, ") var<storage, read> in", i, ": ",
             arrayType(kernel.inputs[i]), ";\n", load);
}

}  // namespace

std::string emitWgsl(const Kernel& kernel, const Routine& routine) {
  std::string source = cat("// ", kernel.name(), "\nalias Index = i32;\n");
  for (int i = 0; i < sizeOf(kernel.results); i++) {
    source += cat("@group(0) @binding(", i, ") var<storage, read_write> out", i, ": ", arrayType(kernel.output), ";\n");
  }
  for (int i = 0; i < sizeOf(kernel.inputs); i++) source += declareInput(kernel, i);
  if (!kernel.parameters[0].isConstant() || kernel.parameters.size() > 1) {
    source += cat("@group(1) @binding(0) var<uniform> parameters: array<vec4i, ", ceilDiv(sizeOf(kernel.parameters), 4),
                  ">;\nfn parameter(i: i32) -> i32 { return parameters[i / 4][i % 4]; }\n");
  }
  Dialect dialect = kWgsl;
  dialect.store = storageOf(kernel.output).store;
  const std::string body = printShaderBody(routine, dialect);
  if (body.contains("halves(")) {
    source += "fn halves(v: vec4f) -> vec2u { return vec2u(pack2x16float(v.xy), pack2x16float(v.zw)); }\n";
  }
  if (body.contains("lane(")) {
    source +=
        "fn lane(v: vec4f, i: i32) -> f32 { return select(select(v.w, v.z, i < 3), select(v.y, v.x, i < 1), i < 2); "
        "}\n";
  }
  return cat(source, "\n@compute @workgroup_size(64)\nfn main(@builtin(global_invocation_id) id: vec3u) {\n",
             "  let item = i32(id.x + id.y * 64u * 32768u);\n", body, "}\n");
}

}  // namespace hg
