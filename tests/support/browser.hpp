// Headless Chromium, driven through a pipe, for the tests of pages.
//
//     Browser& browser = shared_browser();
//     browser.open(file);
//     browser.click(browser.centre_of("th"));
//     CHECK(browser.run("document.querySelector('td').textContent") == "s001");
//     CHECK(browser.problems().empty());
#pragma once

#include "harness/base/descriptor.hpp"
#include "harness/sandbox/scratch.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

// $CUGRADE_TEST_BROWSER, or else Chromium or Chrome on the PATH.
std::optional<fs::path> find_browser();

// In pixels from the window's top left corner.
struct Point {
    double x = 0;
    double y = 0;
};

// One window. Every failure is an Error.
class Browser {
public:
    Browser();

    // Returns when the page has loaded.
    void open(const fs::path& file);
    void resize(int width, int height);
    void prefer_dark(bool dark);

    // The value of a script's last expression; a promise is awaited.
    Json run(const std::string& script);
    // Scrolls the first element that matches into view.
    Point centre_of(const std::string& selector);

    // These go the way of a user's own input.
    void point_at(Point point);
    void click(Point point);
    void press(const std::string& key);  // "Tab", "Enter", "Escape", "ArrowLeft", "Home", "a"

    // A PNG of the whole page.
    void screenshot(const fs::path& file);

    // Since the last open(): uncaught exceptions, breaches of the page's policy, dialogs and requests to a network.
    const std::vector<std::string>& problems();

    // Any other method of the DevTools protocol.
    Json call(const std::string& method, const Json& parameters = Json::object());

private:
    int send(const std::string& method, const Json& parameters);
    Json receive();
    void note(const std::string& event, const Json& details);

    LockedFolder profile_;
    Descriptor socket_;
    std::optional<Process> process_;
    std::string session_;
    std::string unread_;
    int last_id_ = 0;
    bool loaded_ = false;
    std::vector<std::string> problems_;
};

// One for a whole suite, since starting it is slow. Where there is no Chromium, this ends the suite as skipped.
Browser& shared_browser();

}  // namespace cugrade
