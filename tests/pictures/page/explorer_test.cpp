// Threads, memory, warps, races and images, through the pointer and the keyboard.
#include "tests/pictures/page/opened_page.hpp"

namespace cugrade {
namespace {

TEST_CASE("a thread shows what it read and wrote, and an element who touched it") {
    OpenedPage opened("vector-add", labelled_case("vector-add/no-bounds-check.cu"));
    Browser& browser = opened.browser;
    CHECK(opened.process.status == 1);
    CHECK(opened.text(".inspector h3") == "Thread 1 of block 0");
    CHECK(contains(opened.text(".touches li"), "wrote c[1] outside line 8"));

    opened.click_on(".runs button", "n = 1025");
    browser.click(opened.cell("Blocks", 5, 0, 2));
    CHECK(contains(opened.text(".summary"), "It wrote 256 elements of c."));
    browser.point_at(opened.cell("Threads", 32, 1, 5));
    CHECK(opened.text(".inspector h3") == "Thread 37 of block 2");
    CHECK(contains(opened.text(".touches li"), "read a[549] = "));
    CHECK(contains(opened.text(".touches li"), "wrote c[549] line 8"));
    CHECK(opened.colour("a", 64, 549 / 64, 549 % 64) == opened.named_colour("read"));
    CHECK(opened.colour("c", 64, 549 / 64, 549 % 64) == opened.named_colour("write"));
    CHECK(opened.colour("c", 64, 2, 2) == opened.named_colour("right"));
    CHECK(opened.colour("c", 64, 18, 2) == opened.named_colour("outside"));
    CHECK(contains(opened.text(".cost"), "4 sectors, the fewest possible"));
    CHECK(opened.count(".sector") == 4);

    browser.point_at(opened.cell("c", 64, 12, 3));
    CHECK(opened.text(".inspector h3") == "c[771]");
    CHECK(opened.text(".touches li") == "thread 3 of block 3 wrote it line 8");
    CHECK(opened.colour("Threads", 32, 0, 3) == opened.named_colour("write"));
    browser.point_at(browser.centre_of("h1"));
    CHECK(opened.text(".inspector h3") == "Block 2");

    browser.prefer_dark(true);
    browser.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    CHECK(opened.colour("c", 64, 2, 2) == opened.named_colour("right"));
    browser.prefer_dark(false);
    opened.expect_no_problems();
}

TEST_CASE("the keyboard reaches the same") {
    OpenedPage opened("vector-add", labelled_case("vector-add/no-bounds-check.cu"));
    opened.browser.point_at({0, 0});
    for (const char* key : {"Tab", "Tab", "Enter", "Tab", "Home", "ArrowRight", "Tab", "ArrowDown", "ArrowRight"})
        opened.browser.press(key);
    CHECK(opened.text(".inspector h3") == "Thread 33 of block 1");
    for (const char* key : {"Tab", "ArrowDown"}) opened.browser.press(key);
    CHECK(opened.text(".inspector h3") == "a[64]");
    for (const char* key : {"Tab", "Tab", "Tab", "Enter"}) opened.browser.press(key);
    CHECK(opened.text(".inspector h3") == "Thread 64 of block 0");
    CHECK(opened.browser.run("document.activeElement.getAttribute('aria-current')") == "true");
    opened.expect_no_problems();
}

TEST_CASE("a warp shows its banks and sectors, and the source its counts") {
    OpenedPage opened("transpose", labelled_case("transpose/tile-not-padded.cu"));
    CHECK(contains(opened.text(".cost"), "32 passes, where 1 would do"));
    CHECK(opened.count(".bank.conflict") == 1);
    CHECK(opened.count(".bank.conflict .word") == 32);
    CHECK(opened.text("[data-line='12'] .poor") == "32,768 / 1,024");
    CHECK(opened.text("[data-line='12'] .flag") == "inefficient");
    CHECK(opened.text(".barrier") == "barrier");

    opened.click_on(".warp button", "Earlier");
    CHECK(contains(opened.text(".warp h3"), "wrote tile at line 9"));
    CHECK(contains(opened.text(".cost"), "1 pass, with no conflict"));
    CHECK(opened.count(".bank.conflict") == 0);
    CHECK(opened.text(".lit .place") == "9");
    opened.click_on("[data-line='12'] button");
    CHECK(contains(opened.text(".warp h3"), "read tile at line 12"));
    opened.expect_no_problems();
}

TEST_CASE("a race shows the two sides that its finding names") {
    OpenedPage opened("tiled-matmul", mistake_in("15-tiled-matmul", "missing-second-barrier.cu"));
    const std::string message = opened.text(".leading .message");
    const std::string writer = opened.text(".race:first-child .side.write b");
    const std::string element = opened.text(".race:first-child .contested");
    const std::string other = opened.text(".race:first-child .side.read b");
    CHECK(message.starts_with(writer + " wrote " + element + ", and t" + other.substr(1) + " read it at line 15"));
    CHECK(opened.text(".lit .place") == "12\n15");

    // The write at fault is the second tile's, after the barrier that the read also follows.
    opened.click_on(".side.write");
    CHECK(opened.text(".inspector h3") == writer);
    CHECK(opened.count(".barrier ~ li [aria-current='true']") == 1);
    opened.expect_no_problems();
}

TEST_CASE("a line that races both harmfully and harmlessly shows the harm, once") {
    OpenedPage opened("histogram", mistake_in("19-histogram", "increment-not-atomic.cu"));
    CHECK(!contains(opened.text(".leading"), "warning"));
    CHECK(opened.count(".race") == 1);
    CHECK(contains(opened.text(".race header"), "Either may come first."));
    opened.expect_no_problems();
}

TEST_CASE("a pitched image is shown without its padding, as expected, actual and difference") {
    OpenedPage opened("grayscale", mistake_in("09-grayscale", "red-and-blue-swapped.cu"));
    opened.click_on(".runs button", "width = 31");
    opened.browser.point_at(opened.cell("Difference gray", 31, 4, 30));
    CHECK(opened.text(".inspector h3") == "gray[158]");
    const std::string readout = opened.text(".readout");
    const auto level = [&](const std::string& image) {
        const std::string colour = opened.colour(image, 31, 4, 30);
        CHECK(colour.substr(1, 2) == colour.substr(5, 2));
        return std::stoi(colour.substr(1, 2), nullptr, 16);
    };
    opened.browser.point_at({0, 0});
    CHECK(readout ==
          fmt::format("Row 4, column 30. It is {}, but should be {}.", level("Actual gray"), level("Expected gray")));
    CHECK(opened.colour("Difference gray", 31, 4, 30) != opened.named_colour("wash"));
    opened.expect_no_problems();
}

TEST_CASE("an image with channels is in colour") {
    const fs::path examples = source_folder() / "examples";
    OpenedPage opened({"flatten", "--course", examples, "--file", examples / "solutions/02-flatten/kernel.cu"});
    CHECK(opened.process.status == 0);
    CHECK(contains(opened.text(".images figcaption"), "Difference none"));
    const int width = opened.browser.run("document.querySelector('.images canvas').grid.columns");
    CHECK(contains(opened.text(".runs button"), fmt::format("width = {},", width)));
    const std::string colour = opened.colour("Actual out", width, 1, 2);
    CHECK(colour.substr(1, 2) != colour.substr(5, 2));
    opened.browser.point_at(opened.cell("Actual out", width, 1, 2));
    CHECK(opened.text(".readout").starts_with("Row 1, column 2, channel "));
    opened.expect_no_problems();
}

TEST_CASE("a trace that is cut says so") {
    OpenedPage opened("vector-add", labelled_case("vector-add/fixed-grid-of-1024.cu"));
    CHECK(contains(opened.text(".note.cut"), "it holds 16,384 of the warps' accesses, and leaves out 8,192"));
    CHECK(opened.text(".inspector h3") == "c[262144]");
    CHECK(contains(opened.text(".summary"), "It was never written."));
    opened.browser.point_at(opened.cell("Blocks", 32, 31, 31));
    CHECK(contains(opened.text(".summary"), "Block 1023The trace is cut"));
    CHECK(opened.process.output.size() < size_t{2} << 20);
    opened.expect_no_problems();
}

}  // namespace
}  // namespace cugrade
