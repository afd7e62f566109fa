// The page of `cugrade profile`.
#include "tests/pictures/page/opened_page.hpp"

namespace cugrade {
namespace {

TEST_CASE("a profile's page draws the roofline, keeps a student's text as text, and fits a phone") {
    const std::string comment = "// </td></table><img src=x onerror=alert(1)> {} &amp; " + std::string(200, 'x');
    const TemporaryCourse course;
    course.hand_out("14-transpose");
    const std::string unpadded = replace_all(read_file(solution_of("14-transpose")), "kTile + 1", "kTile");
    const fs::path file = course.write("<b onclick=alert(1)>&amp;.cu", comment + "\n" + unpadded);
    OpenedPage opened({"14", "--file", file}, course.inside(), "profile");
    CHECK(opened.process.status == 1);
    CHECK(opened.text(".source h2") == "Lines of " + file.string());
    CHECK(opened.text(".source tr:nth-child(2) .code") == comment);
    CHECK(opened.count("img, b") == 0);
    CHECK(contains(opened.text(".advice"), "bank conflicts make shared memory take 32 times"));
    CHECK(contains(opened.text(".blamed"), "= tile[x][y];"));
    CHECK(opened.text("circle") == "your code\nthe reference\ntuned.cu");
    CHECK(opened.browser.run("const height = name => document.querySelector('circle.' + name).cy.baseVal.value;"
                             "height('student') > height('reference')") == true);

    for (const int width : {380, 1280}) {
        opened.browser.resize(width, 900);
        opened.browser.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
        CHECK(opened.browser.run("[document.documentElement, ...document.querySelectorAll('.scrolls')]"
                                 ".every(node => node.scrollWidth <= node.clientWidth)") == true);
    }
    opened.expect_no_problems();
}

TEST_CASE("the page of a pass has the estimate and the best time") {
    const TemporaryCourse course;
    course.hand_out("02-vector-add");
    course.write("exercises/02-vector-add/kernel.cu", read_file(solution_of("02-vector-add")));
    OpenedPage opened(std::vector<std::string>{"2"}, course.inside());
    CHECK(contains(opened.text(".speed"), "on an H100, 1.0× the reference"));
    CHECK(contains(opened.text(".speed"), "Your best so far"));
    opened.expect_no_problems();
}

}  // namespace
}  // namespace cugrade
