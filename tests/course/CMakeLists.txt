cugrade_test(course SLOW USES cugrade_test_support cugrade_judge)
add_dependencies(test-course cugrade-instructor)
