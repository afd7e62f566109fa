cugrade_test(author SLOW USES cugrade_test_support cugrade_judge)
