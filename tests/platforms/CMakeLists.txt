cugrade_test(platforms SLOW USES cugrade_test_support cugrade_platforms cugrade_student)
target_sources(test-platforms PRIVATE external_tools.cpp sample_assignment.cpp)
add_dependencies(test-platforms cugrade-instructor cugrade-kit)
