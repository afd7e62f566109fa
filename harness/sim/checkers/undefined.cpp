// Undefined values that come to matter. Each is reported at the line that picked it up, not where it did its harm.
#include <fmt/core.h>

#include <set>

#include "harness/sim/checkers/checker.hpp"

namespace cugrade::sim {
namespace {

class UndefinedChecker : public Checker {
public:
    explicit UndefinedChecker(const LaunchContext& context) : context_(context) {}

    void on_undefined(OriginId id, Consumer consumer, Site site, std::string_view what) override {
        const Origin& origin = context_.origins[id];
        if (origin.source == Origin::Source::Padding && consumer == Consumer::Host) return;
        // CUB computes with unset variables in idle lanes, and throws the results away.
        const bool is_librarys = origin.source == Origin::Source::Variable && origin.site == 0;
        if (is_librarys && consumer == Consumer::Branch) return;
        const Site blamed = origin.site != 0 ? origin.site : site;
        if (!reported_.insert({blamed, consumer == Consumer::Host}).second) return;
        Finding finding =
            context_.finding(Kind::UninitializedRead, blamed,
                             fmt::format("{}. That value {}.", origin.description, use_text(consumer, site, what)));
        finding.launch = origin.launch;
        if (site != blamed) finding.related = context_.sites[site];
        // The optimiser may branch on a value that the source never looks at.
        finding.needs_confirming = consumer == Consumer::Branch || consumer == Consumer::Address;
        if (origin.source == Origin::Source::Shuffle) {
            finding.hint =
                "every lane that is read from has to make the same call. Can idle lanes join in with a harmless value?";
        }
        std::vector<Finding>& list = consumer == Consumer::Host ? escapes_ : findings_;
        list.push_back(finding);
        if (origin.source != Origin::Source::Shuffle) return;
        finding.kind = Kind::BarrierDivergence;
        finding.title = "shuffle from an absent lane";
        list.push_back(finding);
    }

    void report(Observations& observations) override {
        observations.findings.insert(observations.findings.end(), findings_.begin(), findings_.end());
        observations.escapes.insert(observations.escapes.end(), escapes_.begin(), escapes_.end());
        findings_.clear();
        escapes_.clear();
        reported_.clear();
    }

private:
    std::string use_text(Consumer consumer, Site site, std::string_view what) const {
        const std::string where = site == 0 ? "" : fmt::format(" at line {}", context_.sites[site].line);
        switch (consumer) {
            case Consumer::Address: return "went into an address" + where;
            case Consumer::Branch: return "decided a branch" + where;
            case Consumer::Printing: return "was printed" + where;
            case Consumer::Output: return fmt::format("ended up in {}", what);
            default: return "was handed to the host";
        }
    }

    const LaunchContext& context_;
    std::set<std::pair<Site, bool>> reported_;
    std::vector<Finding> findings_;
    std::vector<Finding> escapes_;
};

}  // namespace

std::unique_ptr<Checker> make_undefined_checker(const LaunchContext& context) {
    return std::make_unique<UndefinedChecker>(context);
}

}  // namespace cugrade::sim
