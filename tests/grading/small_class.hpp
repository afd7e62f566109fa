// A course of small vector additions and a class to grade on it. All have one signature, so a file compiles once.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <functional>

#include "grader/report/command_text.hpp"
#include "harness/base/text.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {

using Words = std::vector<std::string>;

inline std::string right_file() { return read_file(solution_of("02-vector-add")); }
inline std::string overrunning_file() { return read_file(labelled_case("vector-add/no-bounds-check.cu")); }
inline std::string class_kernel(const std::string& name) {
    return read_file(source_folder() / "tests/grading/kernels" / name);
}

inline bool eventually(const std::function<bool()>& holds) {
    constexpr int kTries = 12'000;
    constexpr int kPauseUs = 10'000;
    for (int tried = 0; tried < kTries; ++tried) {
        if (holds()) return true;
        ::usleep(kPauseUs);
    }
    return false;
}

class SmallClass {
public:
    explicit SmallClass(const Words& exercises = {"add"}) {
        int size = 0;
        for (const std::string& id : exercises) {
            // Exercises that are alike would share their evidence.
            write_spec(id, 4, std::to_string(size += 256));
            for (const char* name : {"serial.cpp", ".stub.cu"})
                write("exercises/" + id + "/" + name, read_file(source_folder() / "exercises/02-vector-add" / name));
            write("solutions/" + id + "/kernel.cu", right_file());
        }
    }

    fs::path path(const fs::path& name = "") const { return home_.path() / name; }
    fs::path write(const fs::path& name, std::string_view content) const { return home_.write(name, content); }

    // The boundary case, n = 33, is worth 6 points.
    void write_spec(const std::string& id, int points, const std::string& sizes, const std::string& more = "") const {
        write("exercises/" + id + "/spec.yaml", fmt::format(R"(format: 1
title: Add
arguments:
  - {{name: a, type: float, role: input, shape: [n]}}
  - {{name: b, type: float, role: input, shape: [n]}}
  - {{name: c, type: float, role: output, shape: [n]}}
  - {{name: n, type: int}}
correctness: {{points: {}, cases: [{{n: [{}]}}]}}
boundaries: {{points: 6, cases: [{{n: 33}}]}}
{})",
                                                            points, sizes, more));
    }

    void hand_in(const std::string& student, const std::string& id, std::string_view text) const {
        write("class/" + student + "/" + id + ".cu", text);
    }

    Words words(const Words& more = {}) const {
        Words all = {"grade", "class", "--out", out, "--backend", backend, "--format", "json"};
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }
    ProcessOptions process_options() const { return {.folder = path(), .environment = environment}; }
    CompletedProcess run(const Words& more = {}) const { return run_cugrade(words(more), process_options()); }

    // The summary of a run that graded everyone.
    Json grade(const Words& more = {}) const {
        const CompletedProcess process = run(more);
        INFO(process);
        REQUIRE(process.status == 0);
        return process.json();
    }

    Json result(const std::string& student, size_t exercise = 0) const {
        return Json::parse(read_file(path(out) / "results" / (student + ".json"))).at("exercises").at(exercise);
    }
    std::string grades() const { return read_file(path(out) / "grades.csv"); }

    // Those that work on this class's files, which is where their working folder is. A guest's is its supervisor's.
    std::vector<pid_t> processes(const std::string& name = "") const {
        std::vector<pid_t> found;
        for (const fs::path& process : fs::directory_iterator("/proc")) {
            try {
                const std::string program = fs::read_symlink(process / "exe").filename();
                if (!name.empty() && program != name) continue;
                const std::string status = read_file(process / "stat");  // "ID (NAME) STATE PARENT ..."
                const std::string parent = std::to_string(std::stoi(status.substr(status.rfind(')') + 4)));
                const fs::path owner = program == "guest" ? fs::path("/proc") / parent : process;
                if (fs::read_symlink(owner / "cwd").string().starts_with(path(out).string()))
                    found.push_back(std::stoi(status));
            } catch (const std::exception&) {
                continue;  // It is no process, or has just ended.
            }
        }
        return found;
    }

    std::string out = "out";
    std::string backend = "sim";
    std::map<std::string, std::optional<std::string>> environment;

private:
    TemporaryCourse home_;
};

// A run in the background. Its shell stays, so that nothing clears up after a killed command but cugrade itself.
class BackgroundRun {
public:
    explicit BackgroundRun(const SmallClass& school, const Words& more = {}) : process_(command(school, more)) {
        REQUIRE(eventually([&] { return fs::exists(file("id")); }));
    }

    pid_t id() const { return std::stoi(read_file(file("id"))); }
    std::string errors() const { return fs::exists(file("errors")) ? read_file(file("errors")) : ""; }

    CompletedProcess wait() const {
        REQUIRE(eventually([&] { return fs::exists(file("status")); }));
        return {std::stoi(read_file(file("status"))), read_file(file("output")), errors()};
    }

private:
    fs::path file(const char* name) const { return folder_.path() / name; }

    Command command(const SmallClass& school, const Words& more) const {
        Command run = cugrade_command(school.words(more), school.process_options());
        run.arguments = {"/bin/bash", "-c", typed_line(run.arguments) + R"( >"$0/output" 2>"$0/errors" &
cd "$0"; echo $! >draft; mv draft id; wait $!; echo $? >draft; mv draft status; exec sleep 1000)",
                         folder_.path()};
        return run;
    }

    LockedFolder folder_;
    Process process_;
};

}  // namespace cugrade
