#pragma once

#include <span>

#include "executor/program.h"
#include "reduce/kernels.h"

namespace ccl {

// Reads the numbers that src/native/encode-program.ts writes. Throws std::invalid_argument.
Program DecodeProgram(std::span<const double> numbers, uint64_t fingerprint, const Variant& variant);

}  // namespace ccl
