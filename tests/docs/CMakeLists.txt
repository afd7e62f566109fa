cugrade_test(docs USES cugrade_handout)
