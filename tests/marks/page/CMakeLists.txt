# A suite of its own, since it is skipped where there is no browser.
cugrade_test(marks-page USES cugrade_fake_class)
