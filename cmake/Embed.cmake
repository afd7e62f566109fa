# cugrade_embed(TARGET NAME FILE...) makes the files' text, one after another, a string in the target's sources:
#
#     cugrade_embed(cugrade_report base_styles base.css)
#     #include "embedded/base_styles.hpp"    // constexpr std::string_view kBaseStyles
#
# The header is written when CMake configures, so that clang-tidy and editors find it before any build.

function(cugrade_embed target name)
    set(constant k)
    string(REPLACE "_" ";" words ${name})
    foreach(word ${words})
        string(SUBSTRING ${word} 0 1 initial)
        string(SUBSTRING ${word} 1 -1 rest)
        string(TOUPPER ${initial} initial)
        string(APPEND constant ${initial}${rest})
    endforeach()

    set(digits "")
    foreach(file ${ARGN})
        cmake_path(ABSOLUTE_PATH file)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} more HEX)
        string(APPEND digits "${more}")
    endforeach()
    string(LENGTH "${digits}" length)
    math(EXPR length "${length} / 2")
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")

    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once

#include <string_view>

namespace cugrade {
constexpr std::string_view @constant@("@escaped@", @length@);
}
]])
    target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
