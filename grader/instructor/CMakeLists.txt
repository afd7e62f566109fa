cugrade_library(author author USES cugrade_console)
cugrade_embed(cugrade_author template_lesson author/template/README.md)
cugrade_embed(cugrade_author template_spec author/template/spec.yaml)
cugrade_embed(cugrade_author template_serial author/template/serial.cpp)
cugrade_embed(cugrade_author template_stub author/template/stub.cu)
cugrade_embed(cugrade_author template_solution author/template/solution.cu)
cugrade_embed(cugrade_author template_mistake author/template/no-guard.cu)
cugrade_embed(cugrade_author spec_schema ${PROJECT_SOURCE_DIR}/schema/spec.schema.json)

find_package(date REQUIRED)
find_path(CMARK_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
cugrade_library(policy policy USES cugrade_judge date::date-tz)
cugrade_library(handout handout USES cugrade_policy cugrade_report ${CMARK_LIBRARY})
target_include_directories(cugrade_handout SYSTEM PRIVATE ${CMARK_INCLUDE_DIR})

# Only `cugrade grade` needs these libraries, so a student builds without them.
find_package(LibArchive)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(UTF8PROC_LIBRARY utf8proc)
if(NOT LibArchive_FOUND OR NOT UTF8PROC_INCLUDE_DIR OR NOT UTF8PROC_LIBRARY)
    message(STATUS "Without libarchive and utf8proc, there will be no `cugrade grade`.")
    return()
endif()

cugrade_library(submissions submissions USES cugrade_policy LibArchive::LibArchive ${UTF8PROC_LIBRARY})
target_include_directories(cugrade_submissions SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})

cugrade_library(marks marks USES cugrade_submissions cugrade_console)
find_path(INJA_INCLUDE_DIR inja/inja.hpp HINTS ${PROJECT_SOURCE_DIR}/.deps/inja/include REQUIRED)
target_include_directories(cugrade_marks SYSTEM PRIVATE ${INJA_INCLUDE_DIR})
# inja is slow to compile, and unoptimised it is slow to render a large class.
set_source_files_properties(marks/templates.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
# templates/class_page.css becomes kClassPageCss, in embedded/class_page_css.hpp.
file(GLOB templates CONFIGURE_DEPENDS marks/templates/*)
foreach(template ${templates})
    cmake_path(GET template FILENAME name)
    string(REPLACE "." "_" name ${name})
    cugrade_embed(cugrade_marks ${name} ${template})
endforeach()

cugrade_library(grading grading USES cugrade_marks)
target_compile_definitions(cugrade_grading PRIVATE CUGRADE_VERSION="${PROJECT_VERSION}")
# Reading evidence is most of the work that one core does alone.
set_source_files_properties(grading/evidence_store.cpp PROPERTIES COMPILE_OPTIONS -O1)

cugrade_library(platforms platforms USES cugrade_grading cugrade_handout)
cugrade_embed(cugrade_platforms gradescope_setup platforms/files/setup.sh)
cugrade_embed(cugrade_platforms gradescope_entry platforms/files/run_autograder)
cugrade_embed(cugrade_platforms classroom50_entry platforms/files/autograder.py)
