#include "abi/program.h"

#include <algorithm>
#include <utility>

namespace hg::abi {

Result<Target> HostTarget::target() const {
  Target target = given_;
  const bool isGpu = target.backend != Backend::wasm;
  target.maxInputs = maxInputs_.value_or(isGpu ? 8 : target.maxInputs);
  target.maxWork = maxWork_.value_or(target.software ? target.maxWork / 4 : target.maxWork);
  target.maxBufferBytes = std::min(target.maxBufferBytes, kLargestTensorBytes);
  target.halfStorage = target.halfStorage && isGpu;
  if (target.maxInputs < 4 || target.maxOutputs < 1 || target.maxTextureSize < 1) {
    return fail("backendUnavailable", "a kernel must be able to read 4 buffers and write 1; use the wasm back end");
  }
  return target;
}

void HostTarget::declare(Fields& f) {
  f.title("Target",
          "What the compiler must know about a device. A limit that is left out takes the compiler's default.");
  f.add("backend", given_.backend).oneOf({"wasm", "webgl1", "webgl2", "webgpu"}).required();
  f.add("maxInputs", maxInputs_)
      .help("The buffers that one kernel may read: texture units. WebGPU: storage bindings, its outputs included.");
  f.add("maxOutputs", given_.maxOutputs).help("The buffers that one kernel may write: float render targets.");
  f.add("maxTextureSize", given_.maxTextureSize)
      .help("WebGL: the side of the largest texture that can also be drawn to.");
  f.add("maxBufferBytes", given_.maxBufferBytes);
  f.add("maxWork", maxWork_).help("A GPU: the operations and bytes that it is handed at once.");
  f.add("relaxedSimd", given_.relaxedSimd).help("wasm: whether the engine has relaxed multiply-add.");
  f.add("hoistsLoads", given_.hoistsLoads).help("wasm: whether the engine moves a loop's loads before its arithmetic.");
  f.add("threads", given_.threads).help("wasm: the threads that may share a step. With several, the memory is shared.");
  f.add("cacheBytes", given_.cacheBytes).help("wasm: how much of a core's own cache a kernel may count on.");
  f.add("software", given_.software).help("Whether a GPU API is served by the CPU.");
  f.add("halfStorage", given_.halfStorage)
      .help("A GPU: whether the temporaries that feed products are stored as half floats.");
  f.add("exp2", given_.exp2)
      .help("A GPU: whether exp is written in base two, since the driver gets the plain one wrong.");
  f.add("log2", given_.log2).help("The same for log.");
}

HostLayout::HostLayout(const BufferLayout& layout) : whole_{layout} {
  if (layout.shards > 1) shards_ = {layout.shards, {layout.shard()}};
}

void HostLayout::Shard::declare(Fields& f) {
  f.requireAll();
  f.add("type", layout.type)
      .oneOf({"float32", "uint8", "float16"})
      .help("A kernel reads a uint8 as its value divided by 255, and never writes one. Only temporaries are float16.");
  f.add("rows", layout.rows);
  f.add("columns", layout.columns);
  f.add("width", layout.width).help("WebGL: groups are RGBA texels, and fill a texture of this size line by line.");
  f.add("height", layout.height);
  f.add("growable", layout.growable)
      .help(
          "Whether `rows` is only a capacity. Such a buffer is allocated with the rows, and texture lines, that it "
          "needs.");
}

void HostLayout::Shards::declare(Fields& f) {
  f.add("count", count);
  f.add("layout", each).typeScript("BufferLayout");
}

void HostLayout::declare(Fields& f) {
  f.title("BufferLayout",
          "How a tensor lies in a buffer: rows of `columns` elements, each padded with zeros to whole groups of four.");
  whole_.declare(f);
  f.add("shards", shards_)
      .help("A tensor above a GPU's limit: its groups fill `count` buffers in turn, each with a group to a row.");
}

HostProgram::HostProgram(Program program)
    : module_(std::move(program.module)), arenaBytes_(program.arenaBytes), scratchBytes_(program.scratchBytes) {
  for (const Program::Buffer& buffer : program.buffers) buffers_.push_back({buffer, HostLayout(buffer.layout)});
  for (Program::Kernel& kernel : program.kernels) {
    const auto drawn = kernel.region.width > 0 ? std::optional(Region{kernel.region}) : std::nullopt;
    kernels_.push_back({std::move(kernel), drawn});
  }
  for (Program::Call& call : program.calls) calls_.push_back({std::move(call)});
  for (const Program::Loop& loop : program.loops) loops_.push_back({loop});
}

void HostProgram::Buffer::declare(Fields& f) {
  f.title("ProgramBuffer");
  f.add("name", buffer.name)
      .help("The name under which the host binds it; empty for a temporary, which the executor allocates.");
  f.add("layout", layout);
  f.add("offset", buffer.offset)
      .help(
          "wasm: a temporary's place in the arena, in bytes. On a GPU each temporary is a texture or buffer of its "
          "own.");
  f.add("blocks", buffer.blocks)
      .help("wasm: above 1 for a temporary of which each thread holds one block. Its offset counts from `scratch`.");
  f.add("shard", buffer.shard).help("A named tensor that is in shards is listed once for each. This says which.");
}

void HostProgram::Region::declare(Fields& f) {
  f.add("width", width);
  f.add("height", height);
  f.add("period", perShard);
}

void HostProgram::Kernel::declare(Fields& f) {
  f.title("Kernel", "src/backends/program.ts tells how it is called on each back end.");
  f.add("name", name);
  f.add("source", source).help("Shader source. On wasm it is empty, unless a listing was asked for.");
  f.add("workItems", workItems).help("The number of independent pieces of work.");
  f.add("usesStep", usesStep).help("Whether it reads the index of the step within the run.");
  f.add("flops", flops);
  f.add("bytes", bytes).help("What one call reads and writes.");
  f.add("key", key).help("The same for kernels that do the same work on the same shapes.");
  f.add("schedule", schedule).help("Which of its `schedules` it was compiled with.");
  f.add("schedules", schedules);
  f.add("slices", slices).help("WebGL: the draws among which a call's texels are shared, with a flush after each.");
  f.add("region", drawn)
      .help(
          "WebGL, for outputs that stack the steps of a loop: the size of what a call draws. Such rectangles fill the "
          "textures line by line, and a call draws number `time % period`.");
}

void HostProgram::Call::declare(Fields& f) {
  f.title("Call",
          "One use of a kernel. A buffer among both inputs and outputs is updated in place: later calls read the new "
          "values.");
  f.add("kernel", kernel);
  f.add("inputs", inputs);
  f.add("outputs", outputs);
  f.add("arguments", arguments);
  f.add("section", section)
      .help("In a training step: 0 for the forward pass, 1 for the backward pass and 2 for the update.");
  f.add("flushesFirst", flushesFirst)
      .help("Whether so much is queued before it that the GPU should be handed that first.");
}

void HostProgram::Loop::declare(Fields& f) {
  f.title("Loop",
          "The calls from `firstCall` up to `endCall` are made `trips` times over. Each trip gives its kernels another "
          "time.");
  f.add("firstCall", firstCall);
  f.add("endCall", endCall);
  f.add("firstTime", firstTime);
  f.add("trips", trips);
  f.add("direction", direction).typeScript("1 | -1").help("What each trip adds to the time.");
  f.add("blocks", blocks)
      .help("wasm: above 1 if its kernels' work items are this many blocks, each of which can run the loop by itself.");
  f.add("flushesFirst", flushesFirst).help("Whether the GPU is handed what is queued before the first trip.");
  f.add("tripsPerFlush", tripsPerFlush).help("After how many trips it is again.");
}

void HostProgram::declare(Fields& f) {
  f.title("Program");
  f.add("module", module_).help("wasm: the module that holds the kernels.");
  f.add("buffers", buffers_);
  f.add("kernels", kernels_);
  f.add("calls", calls_).help("One step.");
  f.add("loops", loops_).help("In the order of their calls. They do not nest.");
  f.add("arenaBytes", arenaBytes_).help("wasm: the room that all temporaries need.");
  f.add("scratchBytes", scratchBytes_).help("wasm: the room at `scratch`, which each thread has to itself.");
}

}  // namespace hg::abi
