# How a folder of sources becomes a library or a program.

# The programs and sources that cugrade needs at run time; support_folder() looks here.
set(CUGRADE_SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/cugrade)

add_library(cugrade_options INTERFACE)
target_include_directories(cugrade_options INTERFACE ${PROJECT_SOURCE_DIR})
# Within one unit, a name may shadow a global of another file that it does not know of.
target_compile_options(cugrade_options INTERFACE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUGRADE_WERROR}>:-Werror>
    $<IF:$<BOOL:${CUGRADE_UNITY}>,$<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>,-Wshadow>)
target_link_libraries(cugrade_options INTERFACE fmt::fmt Threads::Threads)

# cugrade_library(NAME FOLDER [HOT] [USES library...]) builds every .cpp in FOLDER but *main.cpp.
# A student waits for this build, so only HOT code gets the optimiser's full attention.
function(cugrade_library name folder)
    cmake_parse_arguments(arg "HOT" "" "USES" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "[/_]main\\.cpp$")
    add_library(cugrade_${name} STATIC ${sources})
    target_link_libraries(cugrade_${name} PUBLIC cugrade_options ${arg_USES})
    if(arg_HOT)
        target_compile_options(cugrade_${name} PRIVATE -O2 -ftree-vectorize
            $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic> -ffp-contract=off -fno-math-errno)
    endif()
endfunction()

# cugrade_program(NAME MAIN DESTINATION library...)
function(cugrade_program name main destination)
    add_executable(${name} ${main})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${destination})
endfunction()
