cugrade_test(platforms USES cugrade_test_support cugrade_platforms cugrade_student)
target_sources(test-platforms PRIVATE lab.cpp outside.cpp)
add_dependencies(test-platforms cugrade-instructor cugrade-kit)
