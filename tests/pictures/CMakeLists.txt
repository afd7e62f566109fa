cugrade_test(pictures USES cugrade_test_support cugrade_student)

add_subdirectory(page)
