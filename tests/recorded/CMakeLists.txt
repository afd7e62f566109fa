cugrade_test(recorded SLOW USES cugrade_test_support)

add_subdirectory(stored)
