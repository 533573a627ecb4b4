// The function that libFuzzer calls.
#include "fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const hg::Result<> result = hg::fuzz::tryInput({data, size});
  hg::require(result || (!result.error().code().empty() && !result.error().message().empty()), "a refusal has a name");
  return 0;
}
