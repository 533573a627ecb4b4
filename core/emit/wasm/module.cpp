// The sections around the kernels' functions.
#include "emit/wasm/assembler.h"
#include "emit/wasm/wasm.h"

namespace hg {

std::vector<uint8_t> emitWasmModule(const std::vector<std::vector<uint8_t>>& functions, const Target& target) {
  using wasm::Assembler;
  constexpr auto kI32 = static_cast<uint8_t>(wasm::ValueType::i32);
  constexpr uint8_t kFunctionType = 0x60;
  constexpr uint8_t kFunctionKind = 0;
  constexpr uint8_t kMemoryKind = 2;
  constexpr uint8_t kSharedWithMaximum = 3;
  constexpr int kMostPages = 65536;

  const Assembler types{{1, kFunctionType, 6, kI32, kI32, kI32, kI32, kI32, kI32, 0}};
  Assembler imports{{1}};
  imports.name("env");
  imports.name("memory");
  imports.byte(kMemoryKind);
  imports.byte(target.threads > 1 ? kSharedWithMaximum : 0);
  imports.number(0);
  if (target.threads > 1) imports.number(kMostPages);

  Assembler signatures;
  Assembler exports;
  Assembler bodies;
  for (Assembler* list : {&signatures, &exports, &bodies}) list->number(functions.size());
  for (int i = 0; i < sizeOf(functions); i++) {
    signatures.number(0);
    exports.name(cat("k", i));
    exports.byte(kFunctionKind);
    exports.number(i);
    bodies.sized(functions[i]);
  }

  Assembler file{{0, 'a', 's', 'm', 1, 0, 0, 0}};
  const auto section = [&](uint8_t id, const Assembler& content) {
    file.byte(id);
    file.sized(content.bytes);
  };
  section(1, types);
  section(2, imports);
  section(3, signatures);
  section(7, exports);
  section(10, bodies);
  return file.bytes;
}

}  // namespace hg
