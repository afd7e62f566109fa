find_package(LibArchive REQUIRED)

add_library(cugrade_messy_class STATIC messy_class.cpp packing.cpp)
target_link_libraries(cugrade_messy_class PUBLIC cugrade_submissions LibArchive::LibArchive)

cugrade_test(submissions USES cugrade_messy_class)
add_dependencies(test-submissions cugrade-confine)
