if(NOT TARGET cugrade_submissions)
    return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE "_test" "" name ${name})
    add_test(NAME scenarios-${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR}/cugrade)
    set_tests_properties(scenarios-${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT CUGRADE_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
