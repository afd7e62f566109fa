cugrade_test(gpu SLOW LABEL gpu USES cugrade_test_support cugrade_report)
add_dependencies(test-gpu cugrade-instructor)
