cugrade_test(spec USES cugrade_course)
