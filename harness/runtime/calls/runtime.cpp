#include "harness/runtime/calls/runtime.hpp"

#include <algorithm>
#include <cstring>

namespace cugrade {
namespace {

using protocol::Action;

constexpr size_t kMaxFindings = 32;
constexpr size_t kMaxBatch = 128;  // Well short of the driver's own queue, which would block behind the gate.
constexpr size_t kMaxUnprintedBytes = 8 << 20;

}  // namespace

std::vector<uint64_t> Runtime::caller() const { return frames_of(message.request); }

Reply Runtime::refuse(Status status, Kind kind, std::string text, Severity severity) {
    Finding finding{.kind = kind, .severity = severity, .message = std::move(text), .host_frames = caller()};
    const bool repeats = std::any_of(record.findings.begin(), record.findings.end(), [&](const Finding& earlier) {
        return earlier.kind == kind && earlier.severity == severity && earlier.host_frames == finding.host_frames;
    });
    const auto alike = std::count_if(record.findings.begin(), record.findings.end(), [&](const Finding& earlier) {
        return earlier.kind == kind && earlier.severity == severity;
    });
    if (!repeats && static_cast<size_t>(alike) < kMaxFindings) record.findings.push_back(std::move(finding));
    return {status};
}

Reply Runtime::abandon(Kind kind, std::string text) {
    abandoned = true;
    return refuse(Status::NotSupported, kind, std::move(text));
}

void Runtime::enqueue(Work work) {
    queue.push_back(std::move(work));
    if (queue.size() >= kMaxBatch) flush();
}

Status Runtime::flush() {
    if (!queue.empty() && sticky_status == Status::Success) {
        const Outcome outcome = device.run(queue);
        sticky_status = outcome.status;
        abandoned = abandoned || outcome.gave_up;
        device_time_us += outcome.time_us;
        if (unprinted.size() < kMaxUnprintedBytes) unprinted += outcome.printed;
    }
    queue.clear();
    return sticky_status;
}

void Runtime::map_in_guest(const Allocation& allocation, int pages) {
    const std::span<std::byte> span = HostMemory::pages_of(allocation);
    link.send({Action::Map, 0, {reinterpret_cast<uint64_t>(span.data()), span.size()}}, {}, pages);
}

void Runtime::unmap_in_guest(const Allocation& allocation) {
    const std::span<std::byte> span = HostMemory::pages_of(allocation);
    link.send({Action::Unmap, 0, {reinterpret_cast<uint64_t>(span.data()), span.size()}}, {}, -1);
}

bool Runtime::read_guest(uint64_t address, std::span<std::byte> bytes) {
    link.send({Action::Read, 0, {address, bytes.size()}}, {}, -1);
    GuestMessage data;
    Link::Received received = Link::Received::Silence;
    while (received == Link::Received::Silence) received = link.receive(data);
    if (received == Link::Received::End) return false;
    if (data.request.call == protocol::Call::FatalSignal) {
        signal_report = data.request;
        return false;
    }
    if (data.request.call != protocol::Call::Data || data.payload.size() != bytes.size()) {
        abandon(Kind::Forbidden, kTampered);
        return false;
    }
    std::memcpy(bytes.data(), data.payload.data(), bytes.size());
    return true;
}

bool Runtime::write_guest(uint64_t address, std::span<const std::byte> bytes) {
    return link.send({Action::Write, 0, {address}}, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, -1);
}

}  // namespace cugrade
