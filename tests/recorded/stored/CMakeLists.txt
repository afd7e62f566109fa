cugrade_test(stored-ptx USES cugrade_test_support cugrade_sim)
