// The page as a report: every kind of verdict, and whatever text a student writes.
#include "tests/pictures/page/opened_page.hpp"

namespace cugrade {
namespace {

TEST_CASE("a course's page has every exercise, and opens the first that needs work") {
    const TemporaryCourse course;
    for (const char* name : {"00-hello", "02-vector-add", "08-matrix-add", "12-matmul"}) course.hand_out(name);
    course.write("exercises/08-matrix-add/kernel.cu", "int broken = <b>;\n");
    course.write("exercises/12-matmul/spec.yaml", "format: <i>\n");
    OpenedPage opened(std::vector<std::string>(), course.inside());
    CHECK(opened.process.status == 2);
    CHECK(contains(opened.text(".top"), "1 of 4 exercises pass"));
    CHECK(opened.text("h2") == "✗ 08-matrix-add");
    CHECK(contains(opened.text(".leading pre"), "int broken = <b>;"));
    CHECK(opened.text("[data-line='1'] .flag") == "compile-error");

    opened.click_on("nav button", "02-vector-add");
    CHECK(contains(opened.text(".verdict"), "then open exercises/02-vector-add/kernel.cu"));
    opened.click_on("nav button", "12-matmul");
    CHECK(contains(opened.text(".verdict pre"), "spec.yaml:1"));
    opened.click_on("nav button", "00-hello");
    CHECK(contains(opened.text(".verdict header"), "passes"));
    CHECK(opened.text(".inspector h3") == "Thread 0 of block 0");

    opened.browser.resize(380, 700);
    opened.browser.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    CHECK(opened.browser.run("document.documentElement.scrollWidth <= innerWidth") == true);
    opened.browser.resize(1280, 900);
    opened.expect_no_problems();
}

TEST_CASE("a student's text stays text") {
    const std::string markup = "</script></noscript><!--<script><img src=x onerror=alert(1)>";
    const TemporaryCourse folder;
    const fs::path file =
        folder.write("</script><b onclick=alert(1)>&amp;.cu", "// " + markup + " \xff\xfe\x1b[2J\n" + R"(
#include <cstdio>
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] - b[i];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) {
    printf(")" + markup + R"( \xc0\n");
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
})");
    OpenedPage opened("vector-add", file);
    CHECK(opened.text(".source h3") == file.string());
    CHECK(opened.text("[data-line='1'] code") == "// " + markup + " ÿþ\\x1b[2J");
    CHECK(opened.text(".printed") == markup + " \\xc0\n");
    CHECK(opened.text("[data-line='6'] .number").find_first_of("123456789") != std::string::npos);
    CHECK(opened.count("script") == 3);
    CHECK(opened.count("img, [onclick]") == 0);
    opened.expect_no_problems();
}

}  // namespace
}  // namespace cugrade
