// The fixture of every test here. To run the suite on another machine, copy test-gpu there beside cugrade and lib/, and
// set CUGRADE_TEST_SOURCE_DIR to the checkout.
#pragma once

#include <doctest/doctest.h>

#include "tests/support/checking.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {

inline constexpr const char* kVectorAdd = "02-vector-add";

struct OnGpu {
    OnGpu() {
        static const CompletedProcess probe = run_cugrade({"check", kVectorAdd, "--backend", "gpu", "--file",
                                                           source_folder() / "exercises" / kVectorAdd / ".stub.cu"});
        if (contains(probe.errors, "--backend gpu needs a GPU")) skip_test(std::string(trim(probe.errors)));
    }

    static fs::path kernel(const std::string& name) { return source_folder() / "tests/gpu/kernels" / (name + ".cu"); }

    static Checked check(const fs::path& file, const std::string& without = "") {
        ProcessOptions process_options;
        if (!without.empty()) process_options.environment["CUGRADE_WITHOUT"] = without;
        return check_file(kVectorAdd, file, "gpu", process_options);
    }

    static bool ran_on_gpu(const Checked& checked) { return contains(checked.result.at("backends").dump(), "gpu"); }

    static void check_right_and_timed(const Checked& checked) {
        INFO(checked);
        CHECK(checked.is_right());
        const Json& timing = checked.result.at("timing");
        REQUIRE(timing.is_object());
        const double median_us = timing.at("median_us");
        const double reference_us = timing.at("reference_us");
        CHECK(median_us > 0);
        CHECK(reference_us > 0);
        CHECK(timing.at("ratio").get<double>() == doctest::Approx(median_us / reference_us).epsilon(0.01));
        CHECK(!timing.at("device").get<std::string>().empty());
    }
};

}  // namespace cugrade
