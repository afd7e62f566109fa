cugrade_test(run USES cugrade_test_support)
