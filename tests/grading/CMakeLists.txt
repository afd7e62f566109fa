if(NOT TARGET cugrade_submissions)
    return()
endif()

cugrade_test(grading USES cugrade_grading cugrade_front_door cugrade_messy_class)
add_dependencies(test-grading cugrade-instructor cugrade_mock_driver)
