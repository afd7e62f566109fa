#include "tests/worker/simulated_session.hpp"

#include "harness/sim/execute/simulator.hpp"

namespace cugrade::test {
namespace {

// Each kernel traps beyond a few blocks, so that the largest grid is quick too.
constexpr const char* kModule = R"(
.version 8.0
.target sm_75
.address_size 64
.extern .func (.param .b64 pointer) malloc(.param .b64 bytes);
.extern .func free(.param .b64 pointer);
.global .align 4 .u32 counter = 7;
.const .align 4 .u32 weights[4];
.global .attribute(.managed) .align 4 .u32 managed[4];
.extern .shared .align 4 .b8 dynamic[];

.func only_few_blocks() {
    .reg .b32 %x, %y, %z; .reg .pred %many;
    mov.u32 %x, %ctaid.x; mov.u32 %y, %ctaid.y; mov.u32 %z, %ctaid.z;
    add.u32 %x, %x, %y; add.u32 %x, %x, %z; setp.gt.u32 %many, %x, 1;
    @%many trap;
}

// to[thread] = thread, by way of shared memory if there is any.
.entry store(.param .u64 to) {
    .reg .b32 %t, %bytes; .reg .b64 %to; .reg .pred %has_shared;
    call only_few_blocks;
    ld.param.u64 %to, [to]; mov.u32 %t, %tid.x; mad.wide.u32 %to, %t, 4, %to;
    mov.u32 %bytes, %dynamic_smem_size; setp.ne.u32 %has_shared, %bytes, 0;
    @%has_shared st.shared.u32 [dynamic], %t;
    @%has_shared ld.shared.u32 %t, [dynamic];
    st.global.u32 [%to], %t;
}

// *slot = malloc(16)
.entry take(.param .u64 slot) .maxntid 2 {
    .reg .b64 %slot, %pointer; .param .b64 bytes; .param .b64 pointer;
    call only_few_blocks;
    st.param.b64 [bytes], 16; call (pointer), malloc, (bytes);
    ld.param.b64 %pointer, [pointer]; ld.param.u64 %slot, [slot]; st.global.u64 [%slot], %pointer;
}

.entry give(.param .u64 taken) .maxntid 2 {
    .reg .b64 %pointer; .param .b64 pointer;
    call only_few_blocks;
    ld.param.u64 %pointer, [taken]; st.param.b64 [pointer], %pointer; call free, (pointer);
}
)";

}  // namespace

SimulatedSession::SimulatedSession(std::unique_ptr<Link> link, Residence residence)
    : device_(sim::make_simulator()),
      data_(Buffer::make(
          *device_,
          {.bytes = 64, .residence = residence, .owner = Owner::Harness, .name = "data", .element_bytes = 4})),
      session_(*device_, std::move(link)) {
    static const ptx::Module code = ptx::parse(kModule);
    session_.load({}, code);
}

Record SimulatedSession::call_solve() {
    return with_observations(session_.call_solve({{data_->allocation().address}, {data_.get()}, TimeBudget::Short}));
}

Record SimulatedSession::run_to_end() { return with_observations(session_.run_to_end()); }

Record SimulatedSession::with_observations(Record record) {
    const std::vector<Finding> observed = device_->take_observations().findings;
    record.findings.insert(record.findings.end(), observed.begin(), observed.end());
    return record;
}

}  // namespace cugrade::test
