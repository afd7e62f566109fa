// A .cu file with the headers that it includes: all that is graded of one exercise.
#pragma once

#include "grader/course/course.hpp"
#include "grader/instructor/submissions/assumption.hpp"
#include "grader/instructor/submissions/bundle.hpp"

namespace cugrade {

struct ChosenFile {
    std::string origin;
    std::string bytes;
    std::map<std::string, std::string> headers;  // By the path that the #include gives them, from the file's folder.
    std::string doubt;                           // A sentence, if it is not sure that these are the headers it means.
    HoldsOn doubt_holds_on = HoldsOn::AnyChange;
    bool is_stub = false;

    // Whether they would compile from the same text.
    bool is_same_as(const ChosenFile& other) const;
};

class AnswerGatherer {
public:
    explicit AnswerGatherer(const std::vector<Item>& items);

    // A header that the exercise ships comes from the exercise. Any other comes from beside the file, or below it.
    ChosenFile gather(const Item& source, const Exercise& exercise) const;

private:
    std::vector<const Item*> headers_meant(const std::string& header, const Place& source) const;
    std::string why_not_found(const fs::path& header) const;

    // By the upload, and each caseless path that the header may have had before it was marked as a copy.
    std::map<std::pair<size_t, std::string>, std::vector<const Item*>> headers_;
    std::map<std::string, const Item*> by_file_name_;  // Caseless, wherever it lies.
};

}  // namespace cugrade
