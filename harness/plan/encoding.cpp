// Plans and reports travel as CBOR, which unlike JSON text carries any bytes and any double.
#include "harness/plan/plan.hpp"

#include "harness/plan/finding_json.hpp"

namespace cugrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Values, min, max, density, whole, nonzero)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, absolute, relative)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, name, type, role, scalar_bits, shape, values, poisoned, tolerance,
                                   generated, checked, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, name, arguments, seed, large, sampled, sizes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelResources, registers, local_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, guest, ptx, cubin, sources, main_source, resources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingGoal, threshold_ratio, zero_ratio, only_for_marks, max_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, task, backend, simulation, student, arguments, cases, host_pointers,
                                   serial_library, reference, harness_kernels, time_last_case, timing_goal, tolerated,
                                   unoptimised, short_budget, trivial_output)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, grid, block, ran)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchLog, first, count, max_blocks, max_threads, max_block_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Elements, count, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mismatch, argument, is_input, wrong, unwritten, actual, expected, objection)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, instructions, active_lanes, load_requests, load_sectors, store_requests,
                                   store_sectors, ideal_sectors, ideal_shared_passes, shared_load_conflicts,
                                   shared_store_conflicts, global_atomics, contended_atomics, global_load_bytes,
                                   shared_load_bytes, constant_load_bytes, texture_fetches, local_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, where, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counters, lines, bytes_loaded_from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, student_us, reference_us, copy_gb_per_s, peak_gflop_per_s, doubt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferImage, argument, initial, actual, expected, unwritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryShortage, needed_bytes, free_bytes, total_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, findings, returned, mismatches, host_made_output, launches, counters, times,
                                   printed, exit_status, images, trace, shortage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuInfo, name, problem, compute_capability, driver_version, memory_bytes,
                                   may_recover)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, record, gpu, last, error, blames_course)

namespace {

std::string to_bytes(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

}  // namespace

std::string encode(const Plan& plan) { return to_bytes(plan); }
std::string encode(const Report& report) { return to_bytes(report); }
Plan decode_plan(std::string_view bytes) { return nlohmann::json::from_cbor(bytes).get<Plan>(); }
Report decode_report(std::string_view bytes) { return nlohmann::json::from_cbor(bytes).get<Report>(); }

}  // namespace cugrade
