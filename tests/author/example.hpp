// A copy of the example course that a test may change.
#pragma once

#include <doctest/doctest.h>

#include "tests/support/checking.hpp"
#include "tests/support/editing.hpp"

namespace cugrade {

struct Examples : TemporaryCourse {
    Examples() { fs::copy(source_folder() / "examples", path(), fs::copy_options::recursive); }

    std::string read(const fs::path& name) const { return read_file(path() / name); }
    std::string solution(const std::string& name) const { return read("solutions/" + name + "/kernel.cu"); }
    void edit(const fs::path& name, std::string_view from, std::string_view to) const {
        write(name, edited(read(name), from, to));
    }

    // As the file home/answer.cu, away from the exercise.
    Checked check(const std::string& name, const std::string& source, const std::string& backend = "sim") const {
        write("home/answer.cu", source);
        return check_file(name, "home/answer.cu", backend, inside());
    }
};

inline void check_authors_fault(const Checked& checked, std::string_view part) {
    INFO(checked);
    INFO(part);
    CHECK(checked.status() == "error");
    CHECK(checked.process.status == 2);
    CHECK(checked.result.at("findings").empty());
    CHECK(contains(checked.process.errors, part));
}

}  // namespace cugrade
