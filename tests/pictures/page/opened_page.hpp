// The page of `cugrade check --format html`, or of `profile`, open in a browser.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/pictures/mistakes.hpp"
#include "tests/support/browser.hpp"

namespace cugrade {

class OpenedPage {
public:
    explicit OpenedPage(std::vector<std::string> arguments, const ProcessOptions& process_options = {},
                        const std::string& command = "check") {
        arguments.insert(arguments.end(), {"--backend", "sim", "--format", "html"});
        arguments.insert(arguments.begin(), command);
        process = run_cugrade(arguments, process_options);
        REQUIRE_MESSAGE(process.output.starts_with("<!DOCTYPE html>"), process.errors);
        write_file(folder_.path() / "page.html", process.output);
        browser.open(folder_.path() / "page.html");
    }
    OpenedPage(const std::string& id, const fs::path& file) : OpenedPage({id, "--file", file}) {}

    void expect_no_problems() {
        for (const std::string& problem : browser.problems()) FAIL_CHECK(problem);
    }

    // Of all that match, a line for each.
    std::string text(const std::string& selector) {
        return browser.run(all(selector) + ".map(node => node.textContent).join('\\n')");
    }
    int count(const std::string& selector) { return browser.run(all(selector) + ".length"); }

    void click_on(const std::string& selector, const std::string& words = "") {
        browser.run(
            fmt::format("document.getElementById('wanted')?.removeAttribute('id');"
                        "{}.find(node => node.textContent.includes({})).id = 'wanted'",
                        all(selector), Json(words).dump()));
        browser.click(browser.centre_of("#wanted"));
    }

    // The middle of a cell, worked out from the size of a canvas that has that many columns.
    Point cell(const std::string& grid, int columns, int row, int column) {
        browser.centre_of(canvas(grid));
        const Json box = browser.run(all(canvas(grid)) + "[0].getBoundingClientRect().toJSON()");
        const double size = box.at("width").get<double>() / columns;
        return {box.at("x").get<double>() + (column + 0.4) * size, box.at("y").get<double>() + (row + 0.4) * size};
    }

    // "#1668dc"
    std::string colour(const std::string& grid, int columns, int row, int column) {
        return browser.run(fmt::format(R"({{
            const canvas = {}[0], size = canvas.width / {};
            const pixel = canvas.getContext('2d').getImageData(({} + 0.3) * size, ({} + 0.3) * size, 1, 1).data;
            '#' + [...pixel.slice(0, 3)].map(level => level.toString(16).padStart(2, '0')).join('') }})",
                                       all(canvas(grid)), columns, column, row));
    }
    std::string named_colour(const std::string& name) {
        return browser.run("getComputedStyle(document.body).getPropertyValue('--" + name + "').trim()");
    }

    Browser& browser = shared_browser();
    CompletedProcess process;

private:
    static std::string all(const std::string& selector) {
        return "[...document.querySelectorAll(" + Json(selector).dump() + ")]";
    }
    static std::string canvas(const std::string& grid) { return "canvas[data-name='" + grid + "']"; }

    LockedFolder folder_;
};

}  // namespace cugrade
