// Which pages of pinned and managed memory the guest may touch without asking.
//
// While work is queued, nobody knows what it will touch, so all such pages are closed. The first access to one makes
// the queue run. From then on, only the pages in the footprints of unfinished commands stay closed.
#pragma once

#include "harness/runtime/order/command_graph.hpp"

namespace cugrade {

class PageProtection {
public:
    using Changes = std::vector<protocol::Protection>;

    // Both take whole pages.
    void add_range(uint64_t address, uint64_t bytes);
    void remove_range(uint64_t address);
    bool covers(uint64_t address) const;
    bool is_empty() const { return ranges_.empty(); }

    // These return what the guest has to do.
    Changes update(const CommandGraph& graph);
    Changes open_all();

    protocol::Allowed allowed_at(uint64_t address) const;
    // Leaves those pages open until the graph changes.
    void exempt(uint64_t address, uint64_t bytes);

    static uint64_t page_bytes();

private:
    std::map<uint64_t, protocol::Protection> wanted(const CommandGraph& graph) const;
    Changes change_to(std::map<uint64_t, protocol::Protection> closed);

    std::map<uint64_t, uint64_t> ranges_;  // Bytes, by address.
    std::map<uint64_t, protocol::Protection> closed_;
    std::vector<std::pair<uint64_t, uint64_t>> exempt_;
    std::optional<uint64_t> version_;  // Of the graph that `closed_` was made for.
    uint64_t exempt_version_ = 0;
    bool are_all_closed_ = false;
};

}  // namespace cugrade
