# How a folder of sources becomes a library or a program.

# The programs and sources that cugrade needs at run time; support_folder() looks here.
set(CUGRADE_SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/cugrade)

# One unit for each target instantiates the standard library's templates once, which more than halves the time of a
# build and of clang-tidy. So a private name must be unique within its target. Each file must still be right by itself.
set(CMAKE_UNITY_BUILD ${CUGRADE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(cugrade_options INTERFACE)
target_include_directories(cugrade_options INTERFACE ${PROJECT_SOURCE_DIR})
# Within one unit, a name may shadow a global of another file that it does not know of.
target_compile_options(cugrade_options INTERFACE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUGRADE_WERROR}>:-Werror>
    $<IF:$<BOOL:${CUGRADE_UNITY}>,$<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>,-Wshadow>)
# A unit needs under 1 GB, so GCC need not spend a tenth of its time on collecting garbage.
target_compile_options(cugrade_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
target_link_libraries(cugrade_options INTERFACE fmt::fmt Threads::Threads)

# cugrade_precompile(NAME HEADER...) makes a target whose precompiled header other targets can reuse.
function(cugrade_precompile name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/generated/empty.cpp)
    target_link_libraries(${name} PRIVATE cugrade_options)
    target_precompile_headers(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# It only works for a target with the same optimisation as `precompiled`.
function(cugrade_reuse_headers target precompiled)
    if(CUGRADE_UNITY)
        target_precompile_headers(${target} REUSE_FROM ${precompiled})
    endif()
endfunction()

# Only what nearly every unit includes. Each unit pays again for the templates that these headers instantiate, which is
# half a second for nlohmann/json.
set(CUGRADE_COMMON_HEADERS <algorithm> <array> <cmath> <filesystem> <fmt/core.h> <functional> <map> <memory> <optional>
    <set> <span> <string> <vector>)
cugrade_precompile(cugrade_headers ${CUGRADE_COMMON_HEADERS})

# cugrade_library(NAME FOLDER... [HOT] [USES library...]) builds every .cpp in those folders but main.cpp.
# A student waits for this build. So only HOT code is optimised, and folders that use the same types share a library.
function(cugrade_library name)
    cmake_parse_arguments(arg "HOT" "" "USES" ${ARGN})
    list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(cugrade_${name} STATIC ${sources})
    target_link_libraries(cugrade_${name} PUBLIC cugrade_options ${arg_USES})
    if(arg_HOT)
        target_compile_options(cugrade_${name} PRIVATE -O2 -ftree-vectorize
            $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic> -ffp-contract=off -fno-math-errno)
    else()
        cugrade_reuse_headers(cugrade_${name} cugrade_headers)
    endif()
endfunction()

# For one file of a library that is not HOT. The file becomes a unit of its own.
function(cugrade_optimise source)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# cugrade_program(NAME MAIN DESTINATION library...)
function(cugrade_program name main destination)
    add_executable(${name} ${main})
    target_link_libraries(${name} PRIVATE ${ARGN})
    cugrade_reuse_headers(${name} cugrade_headers)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${destination})
endfunction()
