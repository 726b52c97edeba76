#pragma once

#include <span>

#include "executor/program.h"

namespace ccl {

// Reads what src/native/encode-program.ts wrote. Throws std::invalid_argument.
Program DecodeProgram(std::span<const double> numbers);

}  // namespace ccl
