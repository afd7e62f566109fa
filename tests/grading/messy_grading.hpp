// The messy Canvas download of 60 students, made from labelled files, and what their labels say of its marks.
#pragma once

#include <doctest/doctest.h>

#include "grader/course/label.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/hash.hpp"
#include "tests/submissions/messy_class.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {

class MessyGrading {
public:
    MessyGrading() : files_(chosen_files()), class_(write_messy_class(path(""), course_, files_)) {}

    fs::path path(const fs::path& name) const { return folder_.path() / name; }

    CompletedProcess grade(const std::string& out, std::vector<std::string> words = {}) const {
        words.insert(words.begin(), {"grade", class_.zip, "--out", path(out), "--backend", "sim", "--format", "json",
                                     "--roster", class_.roster});
        std::set<std::string> exercises;
        for (const LabelledFile& labelled : files_) {
            if (exercises.insert(labelled.exercise).second)
                words.insert(words.end(), {"--exercise", labelled.exercise});
        }
        CompletedProcess process = run_cugrade(words);
        INFO(process);
        REQUIRE(process.status == 2);  // For those of whose files none can be taken.
        CHECK(process.json()["distinct_files"] <= files_.size());
        return process;
    }

    void check_marks(const std::string& out) const {
        const Csv grades = read_csv(path(out) / "grades.csv");
        REQUIRE(grades.rows.size() == class_.students.size() + 1);
        for (const MessyStudent& student : class_.students) {
            INFO(student.id, ": ", student.mess);
            const auto row = std::find_if(grades.rows.begin(), grades.rows.end(),
                                          [&](const CsvRow& found) { return found.cells.at(0) == student.id; });
            REQUIRE(row != grades.rows.end());
            const Json report = Json::parse(read_file(path(out) / "results" / (student.id + ".json")));
            size_t column = 0;
            for (const Json& result : report.at("exercises")) {
                REQUIRE(grades.rows[0].cells.at(++column) == result.at("id").get<std::string>());
                check_mark(student, result, row->cells.at(column));
            }
            CHECK(row->cells.at(column + 1).empty() == !student.undecided.empty());
        }
    }

private:
    // $CUGRADE_TEST_CLASS may name a folder of EXERCISE/NAME.cu to take in place of these.
    static std::vector<LabelledFile> chosen_files() {
        std::set<fs::path> files;
        if (const char* folder = std::getenv("CUGRADE_TEST_CLASS")) {
            for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
                if (file.extension() == ".cu") files.insert(file);
            }
        } else {
            for (const char* name : kFiles) files.insert(labelled_case(name));
        }
        std::vector<LabelledFile> labelled;
        labelled.reserve(files.size());
        for (const fs::path& file : files) labelled.push_back({file.parent_path().filename(), file});
        return labelled;
    }

    static void check_mark(const MessyStudent& student, const Json& result, const std::string& cell) {
        const std::string id = result.at("id");
        INFO(result.dump(1));
        if (student.undecided.contains(id)) {
            CHECK(result.at("status") == "error");
            CHECK(cell.empty());
        } else if (!student.graded.contains(id)) {
            CHECK(result.at("status") == "todo");
            CHECK(cell == "0");
        } else {
            CHECK(result.at("source_sha256") == sha256(read_file(student.graded.at(id))));
            CHECK(std::stod(cell) == doctest::Approx(result.at("score").get<double>()));
            check_label(read_label(student.graded.at(id)), result);
        }
    }

    static void check_label(const Label& label, const Json& result) {
        const Json& findings = result.at("findings");
        const auto fits = [&](const Json& finding) {
            return label.fits(kind_named(finding.at("kind").get<std::string>()).value_or(Kind::Unsupported),
                              finding.at("severity") == "error" ? Severity::Error : Severity::Warning,
                              finding.at("line").is_number() ? finding.at("line").get<int>() : 0);
        };
        CHECK((label.kinds.empty() || std::any_of(findings.begin(), findings.end(), fits)));
        CHECK((result.at("status") == "pass" || result.at("status") == "slow") == label.is_right());
        const double lost = result.at("max_score").get<double>() - result.at("score").get<double>() -
                            result.at("unmeasured").get<double>();
        CHECK((lost < 0.005) == (result.at("status") == "pass"));
    }

    static constexpr const char* kFiles[] = {
        "vector-add/adds-on-the-host.cu",       "vector-add/always-one-block.cu",
        "vector-add/kernel-marked-device.cu",   "vector-add/no-bounds-check.cu",
        "vector-add/ok-debug-prints.cu",        "vector-add/ok-float4-with-tail.cu",
        "vector-add/prints-its-own-verdict.cu", "vector-add/prints-without-end.cu",
        "matrix-add/float4-on-odd-rows.cu",     "matrix-add/ok-flat-inline-ptx.cu",
        "matrix-add/x-walks-down-the-rows.cu",
    };

    const Course course_{source_folder()};
    const LockedFolder folder_;
    const std::vector<LabelledFile> files_;
    const MessyClass class_;
};

}  // namespace cugrade
