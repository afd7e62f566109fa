cugrade_test(spec USES cugrade_judge)
