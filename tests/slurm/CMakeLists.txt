if(NOT TARGET cugrade_submissions)
    return()
endif()

add_executable(test-slurm cluster_test.cpp)
target_link_libraries(test-slurm PRIVATE cugrade_grading cugrade_front_door cugrade_messy_class)
add_dependencies(test-slurm cugrade-instructor cugrade-kit cugrade_mock_driver)
set_target_properties(test-slurm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_cluster.sh $<TARGET_FILE:test-slurm>)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT CUGRADE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
