cugrade_library(author author USES cugrade_console)
cugrade_embed(cugrade_author template_lesson author/template/README.md)
cugrade_embed(cugrade_author template_spec author/template/spec.yaml)
cugrade_embed(cugrade_author template_serial author/template/serial.cpp)
cugrade_embed(cugrade_author template_stub author/template/stub.cu)
cugrade_embed(cugrade_author template_solution author/template/solution.cu)
cugrade_embed(cugrade_author template_mistake author/template/no-guard.cu)
cugrade_embed(cugrade_author spec_schema ${PROJECT_SOURCE_DIR}/schema/spec.schema.json)

cugrade_library(policy policy USES cugrade_judge)
cugrade_library(handout handout USES cugrade_policy)
cugrade_library(platforms platforms USES cugrade_console cugrade_policy)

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
cugrade_embed(cugrade_marks class_page_styles marks/class_page.css)
cugrade_embed(cugrade_marks class_page_script marks/class_page.js)
cugrade_embed(cugrade_marks feedback_page_styles marks/feedback_page.css)

cugrade_library(grading grading USES cugrade_marks)
target_compile_definitions(cugrade_grading PRIVATE CUGRADE_VERSION="${PROJECT_VERSION}")
# Reading evidence is most of the work that one core does alone.
set_source_files_properties(grading/evidence_store.cpp PROPERTIES COMPILE_OPTIONS -O1)

cugrade_library(autograder platforms/autograder USES cugrade_platforms cugrade_grading cugrade_handout)
cugrade_embed(cugrade_autograder gradescope_setup platforms/files/setup.sh)
cugrade_embed(cugrade_autograder gradescope_entry platforms/files/run_autograder)
cugrade_embed(cugrade_autograder classroom50_entry platforms/files/autograder.py)
