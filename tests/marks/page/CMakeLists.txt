# A suite of its own, since it needs a browser.
cugrade_test(marks-page SLOW USES cugrade_fake_class)
