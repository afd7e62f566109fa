foreach(name install make includes)
    cugrade_add_suite(setup-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh)
endforeach()
