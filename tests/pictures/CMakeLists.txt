cugrade_test(pictures USES cugrade_test_support cugrade_pictures)

add_subdirectory(page)
