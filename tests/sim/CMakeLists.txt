cugrade_test(sim USES cugrade_sim)
target_sources(test-sim PRIVATE ptx_runner.cpp scenario.cpp scenario_kernel.cpp)
