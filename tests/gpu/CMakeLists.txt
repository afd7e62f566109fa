cugrade_test(gpu LABEL gpu USES cugrade_front_door cugrade_report)
if(TARGET cugrade_submissions)
    add_dependencies(test-gpu cugrade-instructor)
endif()
