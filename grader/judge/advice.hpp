// The one thing to try next, to make right code faster.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

struct Advice {
    std::string_view cause;  // In JSON. docs/commands.md lists the names.
    std::string text;        // It starts in lower case, as a hint does.
    SourceLine where;        // Empty if no line is the cause.
    bool is_done = false;    // Little is left to gain.
};

Advice advice_for(const EstimateResult& estimate);

}  // namespace cugrade
