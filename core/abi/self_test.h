// The command that compiles a device's self-test. src/engine/self-test.ts is the other side.
#pragma once

#include "abi/abi.h"

namespace hg::abi {

/// Takes a {target} and a {size}. Gives a program, with its module as a blob, that replaces the buffers "exp", "log"
/// and "tanh" by that function of them. It is compiled as a model's step is, so it holds the same forms.
Result<Message> compileSelfTest(const Message& request);

}  // namespace hg::abi
