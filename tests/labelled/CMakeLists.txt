cugrade_test(labelled SLOW USES cugrade_test_support cugrade_judge)
