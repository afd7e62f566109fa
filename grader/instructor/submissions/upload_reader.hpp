// Reads one party's uploads, a clone at the commit that counts, and chooses their files.
#pragma once

#include "grader/instructor/submissions/parties.hpp"
#include "grader/instructor/submissions/repository.hpp"
#include "grader/instructor/submissions/versions.hpp"

namespace cugrade {

struct Collected {
    Choice choice;
    std::string commit;
    std::optional<Instant> committed_at;  // Only if all the work is in commits.
};

class UploadReader {
public:
    UploadReader(const IntakeSettings& settings, const Refusals& refusals, const std::vector<Party>& parties);

    Collected collect(const Party& party);
    // Whether a commit has been chosen by its date.
    bool has_trusted_dates() const { return has_trusted_dates_; }

private:
    struct Clone {
        fs::path folder;
        Place place;
        std::optional<Instant> deadline;

        bool is_read_at_commit(const Party& party) const {
            return deadline || !party.commits.empty() || is_bare_repository(folder);
        }
    };

    Bundle new_bundle() const { return {refusals_, settings_.reads_documents}; }
    std::optional<Instant> deadline_of(const Party& party) const;
    std::vector<Clone> add_uploads(const Party& party, Bundle& bundle) const;
    std::optional<Commit> add_clone(const Clone& clone, const Party& party, Bundle& bundle,
                                    std::vector<WorkVersion>& versions);
    std::vector<WorkVersion> earlier_attempts_of(const Party& party) const;

    const IntakeSettings& settings_;
    const Refusals& refusals_;
    const Claims claims_{settings_};
    std::map<std::string, Instant> extension_by_id_;
    std::optional<ScratchFolder> scratch_;
    bool has_trusted_dates_ = false;
};

}  // namespace cugrade
