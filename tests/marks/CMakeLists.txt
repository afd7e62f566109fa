if(NOT TARGET cugrade_marks)
    return()
endif()

add_library(cugrade_fake_class STATIC fake_class.cpp)
target_link_libraries(cugrade_fake_class PUBLIC cugrade_marks cugrade_front_door)
find_package(LibArchive REQUIRED)
cugrade_test(marks USES cugrade_fake_class LibArchive::LibArchive)
add_subdirectory(page)
