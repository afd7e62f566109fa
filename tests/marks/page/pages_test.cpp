#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/marks/fake_class.hpp"
#include "tests/support/browser.hpp"

namespace cugrade {
namespace {

constexpr const char* kMarkup = "</td></title><img src=x onerror=alert(1)><script>alert(2)</script> \"&amp;'";

Json shown_column(Browser& browser, int column) {
    return browser.run(
        fmt::format("[...document.querySelectorAll('#students tbody tr')].filter(row => row.offsetParent)"
                    ".map(row => row.cells[{}].textContent.trim()).join(' ')",
                    column));
}

Json texts_of(Browser& browser, const std::string& selector) {
    return browser.run("[...document.querySelectorAll('" + selector + "')].map(one => one.textContent).join('|')");
}

void press_on(Browser& browser, const std::string& selector) { browser.click(browser.centre_of(selector)); }

TEST_CASE("the class's page sorts, filters and sums up") {
    FakeClass fake;
    fake.hand_in_both("s1", passed(1.2), failed(2));
    fake.hand_in_both("s2", failed(6), unjudged());
    fake.hand_in_both("s10", failed(3, Kind::DataRace), failed(6.5));
    fake.hand_in_both("s3", failed(7), passed());
    fake.hand_in_both("s4", passed(0.8), passed());
    fake.grade();
    Browser& browser = shared_browser();
    browser.open(fake.out("index.html"));
    CHECK(texts_of(browser, "#figures b") == "5|14.62|14.5|1");
    CHECK(texts_of(browser, "#distribution b") == "||||1||1||1|1");
    CHECK(texts_of(browser, ".exercise:first-child .mistake > *") == "out-of-bounds|2|data-race|1");
    CHECK(texts_of(browser, ".exercise:first-child .legend") == "2 pass · 3 fail|2 timed · median 1.00× · best 0.80×");
    CHECK(contains(texts_of(browser, "#attention li").get<std::string>(), "s2, copy the worker died"));

    press_on(browser, "#students th:nth-child(5) button");
    CHECK(shown_column(browser, 4) == "9.5 12 17 20 flagged");
    browser.press("Enter");
    CHECK(shown_column(browser, 4) == "20 17 12 9.5 flagged");
    press_on(browser, "#students th button");
    CHECK(shown_column(browser, 0) == "s1 s2 s3 s4 s10");

    press_on(browser, ".mistake");
    CHECK(shown_column(browser, 0) == "s2 s3");
    press_on(browser, "#incomplete");
    CHECK(shown_column(browser, 0) == "s2");
    press_on(browser, "#incomplete");
    press_on(browser, "#chosen");
    press_on(browser, "#search");
    browser.call("Input.insertText", {{"text", "S1"}});
    CHECK(shown_column(browser, 0) == "s1 s10");
    CHECK(browser.problems().empty());
}

TEST_CASE("a large class is drawn a part at a time, and sorted whole") {
    FakeClass fake;
    for (int number = 0; number < 250; ++number)
        fake.hand_in(fmt::format("s{:03}", number), "add", failed(number * 0.02));
    fake.grade();
    Browser& browser = shared_browser();
    browser.open(fake.out("index.html"));
    CHECK(texts_of(browser, "#count") == "Showing 100 of 250.");
    for (int press = 0; press < 2; ++press) press_on(browser, "#students th:nth-child(3) button");
    CHECK(shown_column(browser, 0).get<std::string>().starts_with("s249 s248"));
    press_on(browser, "#all");
    CHECK(shown_column(browser, 0).get<std::string>().ends_with("s001 s000"));
    CHECK(browser.problems().empty());
}

TEST_CASE("the chart of times puts each bar on its side of the limit") {
    FakeClass fake;
    for (const auto& [id, ratio] : {std::pair("s1", 1.0), {"s2", 1.0}, {"s3", 30.0}})
        fake.hand_in_both(id, passed(ratio), passed());
    fake.grade();
    Browser& browser = shared_browser();
    browser.open(fake.out("index.html"));
    const auto box = [&](const std::string& selector, const std::string& side) {
        return browser.run("document.querySelector('.times " + selector + "').getBBox()." + side).get<double>();
    };
    CHECK(texts_of(browser, ".exercise:first-child .times rect") == "2 students|1 student");
    CHECK(box(".pass", "height") == 38);
    CHECK(box(".slow", "height") == 19);
    CHECK(box(".pass", "x") < box(".limit", "x"));
    CHECK(box(".slow", "x") > box(".limit", "x"));
    CHECK(browser.problems().empty());
}

TEST_CASE("both tables of speeds fit a phone, keep users' text as text, and lead to the student's alias") {
    FakeClass fake;
    fake.set_policy("title: " + Json(kMarkup).dump());
    ExerciseResult timed = passed(2);
    timed.timing->device = kMarkup;
    fake.hand_in_both("<img src=x>", timed, estimated(4));
    fake.grade();
    Browser& browser = shared_browser();
    const auto open_and_check = [&](const char* page) {
        browser.resize(380, 800);
        browser.open(fake.out(page));
        CHECK(texts_of(browser, ".speed-table p") ==
              fmt::format("Measured on the {}|Estimates for an H100, not measured times", kMarkup));
        CHECK(browser.run("document.querySelectorAll('img').length") == 0);
        CHECK(browser.run("document.querySelector('.speed-table').getBoundingClientRect().right <= 380") == true);
        CHECK(browser.problems().empty());
        browser.resize(1280, 800);
    };
    open_and_check("speeds-to-post.html");
    CHECK(browser.run("[...document.querySelectorAll('td:last-child')].map(cell => "
                      "cell.style.getPropertyValue('--share')).join()") == "100%,50%,100%,50%,13%");
    const Json alias = texts_of(browser, ".speed-table:first-child tr:not(.answer) td:nth-child(2)");
    open_and_check("index.html");
    browser.open(browser.run("decodeURIComponent(document.querySelector('.speeds a').pathname)").get<std::string>());
    CHECK(texts_of(browser, "#alias") == alias);
}

TEST_CASE("a feedback page shows each kind of part and finding, and numbers a long listing") {
    FakeClass fake;
    ExerciseResult result = failed(4);
    result.parts = {{.part = Part::Correctness, .score = 3, .max_score = 4, .cases = 4, .cases_passed = 3},
                    {.part = Part::Boundaries, .score = 2, .max_score = 3, .unmeasured = 1},
                    {.part = Part::Efficiency, .max_score = 1, .judged = false}};
    result.deductions = {{Kind::Leak, 1}};
    result.findings = {{.kind = Kind::CompileError, .message = "a < b", .where = {"kernel.cu", 3}},
                       {.kind = Kind::CompileError, .message = "again", .where = {"kernel.cu", 4}}};
    fake.hand_in("s1", "add", result, "one\n\nthree\nfour" + std::string(3000, '\n') + "last\n");
    fake.grade();
    Browser& browser = shared_browser();
    browser.open(fake.out("feedback/s1.html"));
    const auto shown = [&](const std::string& selector) {
        return browser.run("[...document.querySelectorAll('#add " + selector +
                           "')].map(one => one.innerText).join('|')");
    };
    CHECK(shown(".parts li") ==
          "correctness 3 / 4, 3 of 4 cases passed|boundaries 2 / 3, 1 unmeasured|"
          "efficiency 0 / 1, needs right code|leak −1");
    CHECK(texts_of(browser, ".finding pre") == "a < b|again");
    CHECK(shown("summary") == "1 more finding|kernel.cu");
    CHECK(texts_of(browser, ".source [data-finding]") == "three|four");
    CHECK(browser.run(
              "[...document.querySelectorAll('.source span')].map(run => parseInt(run.dataset.numbers)).join()") ==
          "1,3,4,5");
    CHECK(shown("details > .faint") == "And 4 more lines.");
    CHECK(browser.problems().empty());
}

TEST_CASE("what users wrote stays text on both pages, and a student's link leads to their page") {
    FakeClass fake;
    const std::string id = "a #1?<b>&é";
    ExerciseResult result = failed(4);
    Finding& finding = result.findings[0];
    finding.message = finding.title = finding.hint = result.printed = result.compiler_warnings = kMarkup;
    fake.set_policy("title: " + Json(kMarkup).dump());
    fake.hand_in(id, "add", failed(5));
    fake.student(id).name = fake.student(id).group = kMarkup;
    fake.grade();
    fake.hand_in(id, "add", result, std::string("int x;\n") + kMarkup + "\xff\nint y;\n");
    fake.submission_notices = {{kMarkup, id, "", kMarkup}};
    fake.grade();
    fake.set_overrides(id + ",add,points,1,<img src=x>\n" + id + ",,points,1,<img src=x>\n");
    fake.grade();

    Browser& browser = shared_browser();
    const auto check_is_inert = [&] {
        CHECK(browser.run("document.querySelectorAll('img, b b, [onerror]').length") == 0);
        CHECK(texts_of(browser, "h1") == kMarkup);
        CHECK(browser.problems().empty());
    };
    browser.open(fake.out("index.html"));
    check_is_inert();
    CHECK(shown_column(browser, 0) == id);
    CHECK(texts_of(browser, "#regrade tbody tr:first-child td:first-child") == id);
    press_on(browser, ".mistake");
    CHECK(shown_column(browser, 0) == id);

    browser.open(
        browser.run("decodeURIComponent(document.querySelector('#students td a').pathname)").get<std::string>());
    check_is_inert();
    CHECK(texts_of(browser, "#total") == "6 / 20");
    CHECK(texts_of(browser, ".message") == kMarkup);
    press_on(browser, ".finding a");
    CHECK(texts_of(browser, ".source :target") == kMarkup + std::string("ÿ"));
}

}  // namespace
}  // namespace cugrade
