// The two dialects of GLSL ES, and what stands before main().
#include "emit/glsl/glsl.h"

#include <array>

#include "emit/shader.h"

namespace hg {
namespace {

constexpr Dialect kGlsl300 = {
    .indexType = "int",
    .scalarType = "float",
    .vectorType = "vec4",
    .indexSuffix = "",
    .constant = "$0 $1 = $2;",
    .variable = "$0 $1 = $2;",
    .loop = "for (int $0 = 0; $0 < $1; $0++) {",
    .items = "",
    .quotient = "int(uint($0) / $1u)",
    .remainder = "int(uint($0) % $1u)",
    .wideQuotient = "int(uint($0) / $1u)",
    .wideRemainder = "int(uint($0) % $1u)",
    .toIndex = "int($0)",
    .toScalar = "float($0)",
    .step = "int(stepIndex)",
    .time = "int(time)",
    .lane = "lane($0, float($1))",
    .vectorLess = "lessThan($0, $1)",
    .vectorEqual = "equal($0, $1)",
    .scalarSelect = "$0 ? $1 : $2",
    // ANGLE on Metal has compiled mix() with a bvec as arithmetic, which lets in a NaN from the side not chosen.
    .vectorSelect = "choose($0, $1, $2)",
    .store = "out$0 = $1;",
};

/// WebGL 1 promises only 16-bit integers and has no remainder. A software driver has both, but samples a texture
/// faster than it fetches a texel.
bool hasFloatIndices(const LoopIr& ir, const Target& target) {
  return target.backend == Backend::webgl1 || (target.software && ir.largestIndex <= kExactFloats);
}

Dialect dialectOf(bool isWebgl1, bool floatIndices, int outputs) {
  Dialect dialect = kGlsl300;
  if (!floatIndices) return dialect;
  dialect.indexType = "float";
  dialect.indexSuffix = ".0";
  dialect.loop = "for (float $0 = 0.0; $0 < $1; $0++) {";
  dialect.quotient = "quotient($0, $1)";
  dialect.remainder = "remainder($0, $1)";
  dialect.wideQuotient = "wideQuotient($0, $1)";
  dialect.wideRemainder = "wideRemainder($0, $1)";
  dialect.toIndex = "floor($0)";
  dialect.toScalar = "($0)";
  dialect.step = "stepIndex";
  dialect.time = "time";
  dialect.lane = "lane($0, $1)";
  if (!isWebgl1) return dialect;
  // The outputs are mediump, and Mesa may round a ?: that reaches one to half precision, unless it is in a function.
  dialect.scalarSelect = "either($0, $1, $2)";
  dialect.store = outputs > 1 ? "gl_FragData[$0] = $1;" : "gl_FragColor = $1;";
  return dialect;
}

struct Helper {
  std::string_view call;
  std::string_view source;
};

/// A helper comes before those that it calls, and is printed after them.
constexpr std::array kHelpers = {
    Helper{"lane(",
           "float lane(vec4 v, float i) { return i < 2.0 ? (i < 1.0 ? v.x : v.y) : (i < 3.0 ? v.z : v.w); }\n"},
    Helper{"either(",
           "float either(bool c, float a, float b) { return c ? a : b; }\n"
           "vec4 either(bool c, vec4 a, vec4 b) { return c ? a : b; }\n"},
    Helper{"choose(",
           "vec4 choose(bvec4 c, vec4 a, vec4 b) {\n"
           "  return vec4(c.x ? a.x : b.x, c.y ? a.y : b.y, c.z ? a.z : b.z, c.w ? a.w : b.w);\n}\n"},
    Helper{"wideRemainder(", "float wideRemainder(float i, float n) { return i - n * wideQuotient(i, n); }\n"},
    Helper{"wideQuotient(",
           "float wideQuotient(float i, float n) {\n"
           "  float nearly = max(quotient(i, n) - 4.0, 0.0);\n"
           "  return nearly + quotient(i - nearly * n, n);\n}\n"},
    Helper{"remainder(", "float remainder(float i, float n) { return i - n * quotient(i, n); }\n"},
    Helper{"quotient(", "float quotient(float i, float n) { return floor((i + 0.5) / n); }\n"},
};

/// The samplers of an input, from number `first` on, and the function that reads it. Lines count on from shard to
/// shard.
std::string declareInput(const Kernel& kernel, int input, int first, bool isWebgl1, bool floatIndices) {
  const BufferLayout& layout = kernel.inputs[input];
  const int shards = kernel.bindings(input);
  const auto lines = [&](int count) { return cat(count * layout.height, floatIndices ? ".0" : ""); };
  std::string samplers;
  std::string body;
  for (int shard = 0; shard < shards; shard++) {
    const std::string sampler = cat("in", first + shard);
    samplers += cat("uniform sampler2D ", sampler, ";\n");
    std::string height = lines(1);
    if (floatIndices && layout.growable) {
      height = sampler + "Height";
      samplers += cat("uniform float ", height, ";\n");
    }
    std::string y = shard > 0 ? "y - " + lines(shard) : "y";
    if (kernel.followsOutput[input]) y = "y - firstLine()";
    body += shards > 1 ? "\n  " : " ";
    if (shard + 1 < shards) body += cat("if (y < ", lines(shard + 1), ") ");
    body += fillPattern(floatIndices ? "return $4($0, (vec2(x, $1) + 0.5) / vec2($2.0, $3));"
                                     : "return texelFetch($0, ivec2(x, $1), 0);",
                        {sampler, y, cat(layout.width), height, isWebgl1 ? "texture2D" : "texture"});
  }
  return cat(samplers, "vec4 load", input, floatIndices ? "(float x, float y) {" : "(int x, int y) {", body,
             shards > 1 ? "\n}\n" : " }\n");
}

}  // namespace

std::string emitGlsl(const Kernel& kernel, const LoopIr& ir, const Target& target) {
  const bool isWebgl1 = target.backend == Backend::webgl1;
  const bool floatIndices = hasFloatIndices(ir, target);
  const int outputs = sizeOf(kernel.results);
  std::string head = isWebgl1 ? "" : "#version 300 es\n";
  if (isWebgl1 && outputs > 1) head += "#extension GL_EXT_draw_buffers : require\n";
  head += cat("// ", kernel.name(), "\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n\n");
  const bool inShards = kernel.output.shards > 1;
  if (inShards) {
    head += fillPattern("uniform float arg0;\n$0 firstLine() { return $0(arg0); }\n", {floatIndices ? "float" : "int"});
  }
  for (int i = 0, first = 0; i < sizeOf(kernel.inputs); first += kernel.bindings(i++))
    head += declareInput(kernel, i, first, isWebgl1, floatIndices);
  if (!kernel.step.isConstant()) head += "uniform float stepIndex;\n";
  if (!kernel.time.isConstant()) head += "uniform float time;\n";
  std::string shift = inShards ? "  texel.y += firstLine();\n" : "";
  if (kernel.destinations[0].isStack()) {
    head += "uniform float left;\nuniform float bottom;\n";
    shift = cat("  texel -= ", floatIndices ? "vec2" : "ivec2", "(left, bottom);\n");
  }
  for (int i = 0; i < outputs && !isWebgl1; i++) head += cat("layout(location = ", i, ") out vec4 out", i, ";\n");

  // In WebGL 1 gl_FragCoord is mediump, and Mesa does arithmetic on it in half precision until it is copied.
  const char* texel = floatIndices ? "  vec2 centre = gl_FragCoord.xy;\n  vec2 texel = floor(centre);\n"
                                   : "  ivec2 texel = ivec2(gl_FragCoord.xy);\n";
  std::string rest = cat("\nvoid main() {\n", texel, shift,
                         printShaderBody(ir, dialectOf(isWebgl1, floatIndices, outputs), target), "}\n");
  for (const Helper& helper : kHelpers) {
    if (rest.contains(helper.call)) rest.insert(0, helper.source);
  }
  return head + rest;
}

}  // namespace hg
