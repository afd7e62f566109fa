// Fetches from a texture that does not exist, or that do not suit it. A GPU answers all of these in silence.
#include <fmt/core.h>

#include <set>

#include "harness/base/text.hpp"
#include "harness/sim/checkers/checker.hpp"

namespace cugrade::sim {
namespace {

class TextureChecker : public Checker {
public:
    explicit TextureChecker(const LaunchContext& context) : context_(context) {}

    void on_fetch(const Fetch& fetch) override {
        if (fetch.texture == nullptr) return report_handle(fetch);
        if (!fetch.suits_layout()) return report_layout(fetch);
        if (fetch.instruction.wants_reals != fetch.texture->gives_reals()) return report_type(fetch);
        for (int channel = fetch.texture->format.channels; channel < fetch.instruction.result_count; ++channel) {
            if (fetch.instruction.result_is_used && fetch.instruction.uses_channel(channel))
                return report_channel(fetch, channel);
        }
    }

    void report(Observations& observations) override {
        observations.findings.insert(observations.findings.end(), findings_.begin(), findings_.end());
        findings_.clear();
        reported_.clear();
    }

private:
    bool is_new(const Fetch& fetch, Severity severity) { return reported_.insert({fetch.who.site, severity}).second; }

    void add(const Fetch& fetch, Kind kind, Severity severity, const char* title, const std::string& deed,
             const char* hint) {
        Finding& finding = findings_.emplace_back(context_.finding(
            kind, fetch.who.site, fmt::format("{} {}.", context_.launch.thread_name(fetch.who), deed)));
        finding.severity = severity;
        finding.title = title;
        finding.hint = hint;
    }

    void report_handle(const Fetch& fetch) {
        if (!is_new(fetch, Severity::Error)) return;
        if (fetch.was_created) {
            return add(fetch, Kind::OutOfBounds, Severity::Error, "fetch from a destroyed texture",
                       "fetched from a texture object that had been destroyed",
                       "a texture has to outlive every launch that uses it.");
        }
        add(fetch, Kind::OutOfBounds, Severity::Error, "fetch from no texture",
            fmt::format("fetched from {:#x}, which is not a texture object", fetch.handle),
            "the kernel needs the value that cudaCreateTextureObject gave. Did that call succeed?");
    }

    void report_layout(const Fetch& fetch) {
        constexpr std::array kNeeds = {"linear memory, which needs tex1Dfetch", "pitched memory, which needs tex2D",
                                       "a 1D or 2D CUDA array, which needs tex1D or tex2D",
                                       "a 3D CUDA array, which needs tex3D"};
        if (!is_new(fetch, Severity::Error)) return;
        const int dimensions = fetch.instruction.source_count;
        add(fetch, Kind::InvalidApiCall, Severity::Error, "the wrong fetch for this texture",
            fmt::format("used tex{}D{} on a texture over {}. It got zeros", dimensions,
                        dimensions == 1 && fetch.instruction.has_whole_coordinates ? "fetch" : "",
                        kNeeds.at(static_cast<size_t>(fetch.texture->layout))),
            "compare the function in the kernel with the resType in the cudaResourceDesc.");
    }

    // 32 bits come through unchanged, so a program that stores floats and calls them ints works.
    void report_type(const Fetch& fetch) {
        const Texture& texture = *fetch.texture;
        const Severity severity = texture.format.channel_bytes == 4 ? Severity::Warning : Severity::Error;
        if (!is_new(fetch, severity)) return;
        add(fetch, Kind::InvalidApiCall, severity, "the wrong type for this texture",
            fmt::format(
                "fetched {} from a texture that gives {}. The bits are not converted",
                texture.gives_reals() ? "an integer" : "a float",
                texture.gives_reals() ? "floats" : fmt::format("{}-bit integers", 8 * texture.format.channel_bytes)),
            "the type in < > has to match the channel description, or be float with cudaReadModeNormalizedFloat.");
    }

    void report_channel(const Fetch& fetch, int channel) {
        if (!is_new(fetch, Severity::Warning)) return;
        add(fetch, Kind::InvalidApiCall, Severity::Warning, "the wrong type for this texture",
            fmt::format("fetched .{} from a texture that has {}, and got 0", "xyzw"[channel],
                        count_of(fetch.texture->format.channels, "channel")),
            "the type in < > has to match the channel description.");
    }

    const LaunchContext& context_;
    std::set<std::pair<Site, Severity>> reported_;
    std::vector<Finding> findings_;
};

}  // namespace

bool Fetch::suits_layout() const {
    if (instruction.source_count == 3) return texture->layout == Texture::Layout::Volume;
    if (instruction.source_count == 1 && instruction.has_whole_coordinates)
        return texture->layout == Texture::Layout::Linear;
    return texture->layout == Texture::Layout::Pitched || texture->layout == Texture::Layout::FlatArray;
}

std::unique_ptr<Checker> make_texture_checker(const LaunchContext& context) {
    return std::make_unique<TextureChecker>(context);
}

}  // namespace cugrade::sim
