// The dialect of WGSL, and what stands before main().
#include "emit/wgsl/wgsl.h"

#include <array>

#include "emit/shader.h"

namespace hg {
namespace {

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
    .time = "(timeHigh.x * 256 + timeLow.x)",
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

const Storage& storageOf(const BufferLayout& layout) { return kStorage[static_cast<size_t>(layout.type)]; }

/// With a fixed size, the browser checks each access against a constant, and need not ask for the buffer's length.
std::string arrayType(const BufferLayout& layout) {
  return cat("array<", storageOf(layout).type, layout.growable ? "" : cat(", ", layout.shardGroups()), ">");
}

/// The bindings of an input, numbered from `first` on, and the function that reads it. An input that is updated in
/// place has none of its own, since a buffer cannot be bound both ways at once.
std::string declareInput(const Kernel& kernel, int input, int first) {
  const BufferLayout& layout = kernel.inputs[input];
  const int output = kernel.overwrittenBy[input];
  const int shards = kernel.bindings(input);
  std::string bindings;
  std::string body;
  for (int shard = 0; shard < shards; shard++) {
    const std::string array = output < 0 ? cat("in", first + shard) : cat("out", output);
    if (output < 0) {
      bindings += cat("@group(0) @binding(", sizeOf(kernel.results) + first + shard, ") var<storage, read> ", array,
                      ": ", arrayType(layout), ";\n");
    }
    std::string start = shard > 0 ? cat(" - ", shard * layout.shardGroups()) : "";
    if (kernel.followsOutput[input]) start = " - firstGroup()";
    const std::string read =
        cat("return ", fillPattern(storageOf(layout).load, {cat(array, "[group", start, "]")}), ";");
    body += shards > 1 ? "\n  " : " ";
    body += shard + 1 < shards ? cat("if (group < ", (shard + 1) * layout.shardGroups(), ") { ", read, " }") : read;
  }
  return cat(bindings, "fn load", input, "(group: i32) -> vec4f {", body, shards > 1 ? "\n}\n" : " }\n");
}

/// A tile may straddle two shards. The call for each then keeps its own groups of it.
std::string declareShardStores(const Kernel& kernel) {
  std::string source = "fn firstGroup() -> i32 { return parameter(1); }\n";
  for (int i = 0; i < sizeOf(kernel.results); i++) {
    source +=
        cat("fn store", i, "(group: i32, value: vec4f) {\n  let at = group - firstGroup();\n  if (at >= 0 && at < ",
            kernel.output.shardGroups(), ") { ", fillPattern(storageOf(kernel.output).store, {cat(i), "value", "at"}),
            " }\n}\n");
  }
  return source;
}

}  // namespace

std::string emitWgsl(const Kernel& kernel, const LoopIr& ir, const Target& target, int partItems) {
  std::string source = cat("// ", kernel.name(), "\nalias Index = i32;\n");
  for (int i = 0; i < sizeOf(kernel.results); i++) {
    source += cat("@group(0) @binding(", i, ") var<storage, read_write> out", i, ": ",
                  arrayType(kernel.destinations[i]), ";\n");
  }
  for (int i = 0, first = 0; i < sizeOf(kernel.inputs); first += kernel.bindings(i++))
    source += declareInput(kernel, i, first);
  if (!kernel.step.isConstant() || partItems > 0) {
    source +=
        "@group(1) @binding(0) var<uniform> parameters: vec4i;\nfn parameter(i: i32) -> i32 { return parameters[i]; "
        "}\n";
  }
  if (!kernel.time.isConstant()) {
    source +=
        "@group(2) @binding(0) var<uniform> timeHigh: vec4i;\n@group(2) @binding(1) var<uniform> timeLow: vec4i;\n";
  }
  Dialect dialect = kWgsl;
  dialect.store = kernel.output.shards > 1 ? "store$0($2, $1);" : storageOf(kernel.output).store;
  if (kernel.output.shards > 1) source += declareShardStores(kernel);
  const std::string body = printShaderBody(ir, dialect, target);
  if (kernel.output.type == ElementType::float16) {
    source += "fn halves(v: vec4f) -> vec2u { return vec2u(pack2x16float(v.xy), pack2x16float(v.zw)); }\n";
  }
  if (body.contains("lane(")) {
    source +=
        "fn lane(v: vec4f, i: i32) -> f32 { return select(select(v.w, v.z, i < 3), select(v.y, v.x, i < 1), i < 2); "
        "}\n";
  }
  const std::string item =
      fillPattern(partItems > 0 ? "  let own = $0;\n  if (own >= $1) { return; }\n  let item = own + parameter(2);\n"
                                : "  let item = $0;\n",
                  {"i32(id.x + id.y * 64u * 32768u)", cat(partItems)});
  return cat(source, "\n@compute @workgroup_size(64)\nfn main(@builtin(global_invocation_id) id: vec3u) {\n", item,
             body, "}\n");
}

}  // namespace hg
