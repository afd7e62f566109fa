find_package(doctest REQUIRED)
if(NOT TARGET cugrade-instructor)
    message(FATAL_ERROR "The tests need the instructors' libraries too. `scripts/setup tests` installs them.")
endif()

add_library(cugrade_test_main STATIC support/main.cpp)
target_link_libraries(cugrade_test_main PUBLIC cugrade_base doctest::doctest nlohmann_json::nlohmann_json)
target_compile_definitions(cugrade_test_main PUBLIC
    CUGRADE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUGRADE_BINARY_DIR="${PROJECT_BINARY_DIR}")

cugrade_precompile(cugrade_test_headers ${CUGRADE_COMMON_HEADERS} <doctest/doctest.h> <nlohmann/json.hpp>)
target_link_libraries(cugrade_test_headers PRIVATE doctest::doctest nlohmann_json::nlohmann_json)

# For the suites that run cugrade itself.
cugrade_library(test_support support USES cugrade_test_main cugrade_sandbox)
add_dependencies(cugrade_test_support cugrade)

# cugrade_add_suite(NAME [SLOW] [LABEL label] COMMAND word...) tells CTest of a suite. `make test` leaves out the SLOW
# ones, and `make test-slow` runs only those. The status 77 means skipped: see support/skip.hpp.
function(cugrade_add_suite name)
    cmake_parse_arguments(arg "SLOW" "LABEL" "COMMAND" ${ARGN})
    if(arg_SLOW)
        list(APPEND arg_LABEL slow)
    endif()
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${arg_LABEL}" TIMEOUT 900
        ENVIRONMENT CUGRADE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

# cugrade_test(NAME [SLOW] [LABEL label] [WRAPPER script] USES library...) makes a suite, and one doctest program, of the
# current folder's *_test.cpp. The program lies beside cugrade, so that it finds the support files in the same way.
function(cugrade_test name)
    cmake_parse_arguments(arg "SLOW" "LABEL;WRAPPER" "USES" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(test-${name} ${sources})
    target_link_libraries(test-${name} PRIVATE cugrade_test_main ${arg_USES})
    cugrade_reuse_headers(test-${name} cugrade_test_headers)
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(arg_SLOW)
        set(slow SLOW)
        set_target_properties(test-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        add_dependencies(slow-tests test-${name})
    endif()
    cugrade_add_suite(${name} ${slow} LABEL ${arg_LABEL} COMMAND ${arg_WRAPPER} $<TARGET_FILE:test-${name}>)
endfunction()
add_custom_target(slow-tests)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
