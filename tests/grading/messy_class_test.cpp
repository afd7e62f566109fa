#include "tests/grading/messy_grading.hpp"

namespace cugrade {

TEST_CASE("a messy Canvas download of 60 students is graded as its files are labelled") {
    const MessyGrading messy;
    messy.grade("out");
    messy.check_marks("out");
    const std::string grades = read_file(messy.path("out/grades.csv"));
    CHECK(messy.grade("out").json()["files_run"] == 0);
    CHECK(read_file(messy.path("out/grades.csv")) == grades);
}

}  // namespace cugrade
