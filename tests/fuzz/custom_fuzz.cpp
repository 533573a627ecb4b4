// Specs with custom layers and losses, which differ from the others in their seeds.
#include "fuzz/mutate.h"
#include "fuzz/spec.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) { return trySpec(input); }

}  // namespace hg::fuzz

HG_MUTATE_AS_JSON
