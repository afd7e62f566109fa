cugrade_test(check USES cugrade_test_support)

add_library(cugrade_mock_driver SHARED mock_driver/answers.cpp mock_driver/refusals.cpp mock_driver/running.cpp)
target_link_libraries(cugrade_mock_driver PRIVATE cugrade_options)
# refusals.cpp defines every function weakly, so it cannot share a unit with those that replace some of them.
set_target_properties(cugrade_mock_driver PROPERTIES UNITY_BUILD OFF
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock-driver)
add_dependencies(test-check cugrade_mock_driver)

add_library(cugrade_mock_system SHARED mock_system/mock_system.cpp)
target_link_libraries(cugrade_mock_system PRIVATE cugrade_options ${CMAKE_DL_LIBS})
set_target_properties(cugrade_mock_system PROPERTIES OUTPUT_NAME mock-system LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(test-check cugrade_mock_system)
