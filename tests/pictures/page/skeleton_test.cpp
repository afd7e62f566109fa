#include <doctest/doctest.h>

#include "grader/report/html.hpp"
#include "tests/support/browser.hpp"

namespace cugrade {
namespace {

Browser& showing(const Page& page) {
    const LockedFolder folder;
    write_file(folder.path() / "a page #1.html", html_page(page));
    shared_browser().open(folder.path() / "a page #1.html");
    return shared_browser();
}

TEST_CASE("text stays text in a title, an element, an attribute, a link and data") {
    const std::string text = "</title></script><!--<script>alert(1)</script> \"a\" 'b' &amp; é @BODY@";
    Browser& browser = showing({.title = text,
                                .body = "<p title='" + html_text(text) + "'>" + html_text(text + "\xff") + "</p>" +
                                        "<a href=\"" + html_link("javascript:a b#?.html") + "\">link</a>" +
                                        "<script type='application/json' id='data'>" +
                                        html_json(Json{{"text", text}}.dump()) + "</script>",
                                .script = "window.data =\r\n JSON.parse(document.getElementById('data').textContent)"});
    CHECK(browser.run("document.title") == text);
    CHECK(browser.run("document.querySelector('p').title") == text);
    CHECK(browser.run("document.querySelector('p').textContent") == text + "\\xff");
    CHECK(browser.run("decodeURIComponent(document.querySelector('a').pathname.split('/').pop())") ==
          "javascript:a b#?.html");
    CHECK(browser.run("data.text") == text);
    CHECK(browser.problems().empty());
}

TEST_CASE("a page runs its own script and no other") {
    Browser& browser =
        showing({.body = "<script>window.ran = 1</script><button onclick='window.ran = 2'>Press</button>",
                 .script = "window.presses = 0; document.querySelector('button').onfocus = () => ++presses;"});
    browser.press("Tab");
    browser.click(browser.centre_of("button"));
    CHECK(browser.run("presses") == 1);
    CHECK(browser.run("typeof ran") == "undefined");
    CHECK(browser.problems().size() == 2);
}

TEST_CASE("a page follows the system's light or dark") {
    Browser& browser = showing({.body = "<p>Text</p>"});
    const std::string background = "getComputedStyle(document.body).backgroundColor";
    const LockedFolder folder;
    browser.prefer_dark(true);
    const Json dark = browser.run(background);
    browser.screenshot(folder.path() / "dark.png");
    browser.prefer_dark(false);
    browser.screenshot(folder.path() / "light.png");
    CHECK(browser.run(background) != dark);
    CHECK(read_file(folder.path() / "dark.png").starts_with("\x89PNG"));
    CHECK(read_file(folder.path() / "dark.png") != read_file(folder.path() / "light.png"));
}

}  // namespace
}  // namespace cugrade
