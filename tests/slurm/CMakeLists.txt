cugrade_test(slurm SLOW WRAPPER ${CMAKE_CURRENT_SOURCE_DIR}/with_cluster.sh
    USES cugrade_grading cugrade_test_support cugrade_messy_class)
add_dependencies(test-slurm cugrade-instructor cugrade-kit cugrade_mock_driver)
