# A suite of its own, since it needs a browser.
cugrade_test(picture-page SLOW USES cugrade_test_support cugrade_report)
