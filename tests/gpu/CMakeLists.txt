cugrade_test(gpu LABEL gpu USES cugrade_test_support cugrade_report)
add_dependencies(test-gpu cugrade-instructor)
