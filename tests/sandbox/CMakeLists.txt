cugrade_test(sandbox USES cugrade_sandbox)
target_compile_definitions(test-sandbox PRIVATE CUGRADE_HOST_COMPILER="${CMAKE_CXX_COMPILER}")

# A guest is static, which rules out the sanitizers.
add_executable(sandbox-probe probe.cpp)
target_compile_options(sandbox-probe PRIVATE -Wall -Wextra -Wno-missing-field-initializers -fno-sanitize=all)
target_link_options(sandbox-probe PRIVATE -static -pthread -fno-sanitize=all)
set_target_properties(sandbox-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(test-sandbox sandbox-probe cugrade-confine cugrade_mock_system)
