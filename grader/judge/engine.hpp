// The engine is all of cugrade that judges a file: the program, its helpers, and the sources that it compiles.
#pragma once

#include <string>

namespace cugrade {

// A hash of the engine's content: equal for copies of one build, wherever they lie.
std::string engine_digest();

}  // namespace cugrade
