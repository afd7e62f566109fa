cugrade_test(gpu LABEL gpu USES cugrade_front_door cugrade_report)
if(TARGET cugrade_intake)
    add_dependencies(test-gpu cugrade-classroom)
endif()
