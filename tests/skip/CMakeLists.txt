add_executable(skip-samples samples.cpp)
target_link_libraries(skip-samples PRIVATE cugrade_test_main)
cugrade_add_suite(skip COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/skip_test.sh $<TARGET_FILE:skip-samples>)
