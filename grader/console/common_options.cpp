#include "grader/console/common_options.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kIdHelp = "An exercise: 02-vector-add, vector-add or 2";

}  // namespace

void add_course_option(Subcommand& command, std::string& course) {
    command.text("--course", course, "The course's folder (default: found upwards from here)");
}

void add_selection(Subcommand& command, Selection& selection) {
    command.list("ID", selection.ids, kIdHelp);
    add_course_option(command, selection.course);
}

void add_one_exercise(Subcommand& command, std::string& id, std::string& course, Presence presence) {
    command.text("ID", id, kIdHelp, presence);
    add_course_option(command, course);
}

void add_model_option(Subcommand& command, DeviceModel& model, std::string* typed) {
    std::vector<std::string> names;
    for (const DeviceModel& known : known_models()) names.push_back(known.name);
    command.text(
        "--model",
        [&model, typed](const std::string& name) {
            model = find_model(name);
            if (typed != nullptr) *typed = name;
        },
        "The GPU to simulate and to estimate for: " + join(names, ", ") + ", or a file (default: estimates for H100)");
}

void add_judge_options(Subcommand& command, JudgeSettings& settings) {
    command.choice("--backend", settings.backend,
                   {{"auto", BackendChoice::Auto}, {"gpu", BackendChoice::Gpu}, {"sim", BackendChoice::Simulator}},
                   "Where to run (default: the simulator, then the GPU if there is one)");
    command.number(
        "--seed", [&settings](uint64_t seed) { settings.seed = seed; },
        "Chooses the inputs and the random sizes (default: 1)");
    command.flag("--fresh", settings.fresh, "Run and time again, even if nothing has changed");
    add_model_option(command, settings.model, &settings.model_option);
}

void add_text_or_json(Subcommand& command, bool& as_json) {
    command.choice("--format", as_json, {{"text", false}, {"json", true}}, "The report's format");
}

Course teaching_course(const std::string& named) {
    try {
        return Course(named);
    } catch (const Error&) {
        const fs::path installed = support_folder().parent_path().parent_path() / "share/cugrade";
        if (!named.empty() || !fs::is_directory(installed / "exercises")) throw;
        return Course(installed);
    }
}

}  // namespace cugrade
