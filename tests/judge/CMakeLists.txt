cugrade_test(judge USES cugrade_report)

add_executable(judge-record EXCLUDE_FROM_ALL record.cpp)
target_link_libraries(judge-record PRIVATE cugrade_judge)
set_target_properties(judge-record PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
