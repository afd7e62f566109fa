#include "tests/support/browser.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/socket_pair.hpp"
#include "harness/base/text.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

constexpr int kBrowserTimeoutMs = 300'000;

Command browser_command(const fs::path& profile, int socket) {
    const std::optional<fs::path> program = find_browser();
    if (!program) throw Error("there is no Chromium on the PATH");
    Command command{.arguments = {*program, "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
                                  "--no-first-run", "--disable-background-networking", "--disable-component-update",
                                  "--disable-sync", "--disable-extensions", "--disable-dev-shm-usage",
                                  "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile.string()},
                    .descriptors = {{3, socket}, {4, socket}}};
    if (geteuid() == 0) command.arguments.emplace_back("--no-sandbox");  // It refuses root otherwise.
    return command;
}

std::string file_address(const fs::path& file) {
    std::string address = "file://";
    for (const char letter : fs::absolute(file).string())
        address += letter == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return address;
}

std::string from_base64(const std::string& text) {
    std::string bytes(text.size(), '\0');
    const int size =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    if (size < 0) throw Error("Chromium's picture is not base64");
    bytes.resize(size - (text.size() - text.find_last_not_of('=') - 1));
    return bytes;
}

}  // namespace

std::optional<fs::path> find_browser() {
    if (const char* chosen = std::getenv("CUGRADE_TEST_BROWSER"))
        return access(chosen, X_OK) == 0 ? std::optional<fs::path>(chosen) : std::nullopt;
    const char* path = std::getenv("PATH");
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
        for (const fs::path folder : split(path != nullptr ? path : "", ':')) {
            if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
        }
    }
    return std::nullopt;
}

Browser::Browser() {
    process_.emplace(browser_command(profile_.path(), make_socket_pair(socket_).get()));
    const Json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
    for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) call(method);
    call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    resize(1280, 900);
}

void Browser::open(const fs::path& file) {
    call("Runtime.evaluate", {{"expression", "0"}});  // Lets the last page's events pass.
    problems_.clear();
    loaded_ = false;
    const Json reply = call("Page.navigate", {{"url", file_address(file)}});
    if (reply.contains("errorText")) throw Error(file.string() + ": " + reply.at("errorText").get<std::string>());
    while (!loaded_) receive();
}

void Browser::resize(int width, int height) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::prefer_dark(bool dark) {
    const Json feature = {{"name", "prefers-color-scheme"}, {"value", dark ? "dark" : "light"}};
    call("Emulation.setEmulatedMedia", {{"features", Json::array({feature})}});
}

Json Browser::run(const std::string& script) {
    const Json reply =
        call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
    if (reply.contains("exceptionDetails")) throw Error(script + "\nthrew " + reply.at("exceptionDetails").dump());
    return reply.at("result").value("value", Json());
}

Point Browser::centre_of(const std::string& selector) {
    const Json centre = run("{ const found = document.querySelector(" + Json(selector).dump() + R"();
        found.scrollIntoView({block: 'nearest', inline: 'nearest'});
        const box = found.getBoundingClientRect();
        [box.x + box.width / 2, box.y + box.height / 2] })");
    return {centre.at(0), centre.at(1)};
}

void Browser::point_at(Point point) {
    call("Input.dispatchMouseEvent", {{"type", "mouseMoved"}, {"x", point.x}, {"y", point.y}});
}

void Browser::click(Point point) {
    point_at(point);
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        call("Input.dispatchMouseEvent",
             {{"type", type}, {"x", point.x}, {"y", point.y}, {"button", "left"}, {"clickCount", 1}});
    }
}

void Browser::press(const std::string& key) {
    const std::map<std::string, int> codes = {{"Backspace", 8}, {"Tab", 9},         {"Enter", 13},    {"Escape", 27},
                                              {" ", 32},        {"End", 35},        {"Home", 36},     {"ArrowLeft", 37},
                                              {"ArrowUp", 38},  {"ArrowRight", 39}, {"ArrowDown", 40}};
    Json event = {{"type", "keyDown"}, {"key", key}};
    if (codes.contains(key)) event["windowsVirtualKeyCode"] = codes.at(key);
    if (key.size() == 1 || key == "Enter") event["text"] = key == "Enter" ? "\r" : key;
    call("Input.dispatchKeyEvent", event);
    event["type"] = "keyUp";
    call("Input.dispatchKeyEvent", event);
}

void Browser::screenshot(const fs::path& file) {
    Json clip = call("Page.getLayoutMetrics").at("cssContentSize");
    clip["scale"] = 1;
    const Json reply = call("Page.captureScreenshot", {{"clip", clip}, {"captureBeyondViewport", true}});
    write_file(file, from_base64(reply.at("data")));
}

const std::vector<std::string>& Browser::problems() {
    run("new Promise(done => setTimeout(done))");
    return problems_;
}

Json Browser::call(const std::string& method, const Json& parameters) {
    const int id = send(method, parameters);
    for (;;) {
        const Json message = receive();
        if (message.value("id", 0) != id) continue;
        if (message.contains("error")) throw Error(method + ": " + message.at("error").dump());
        return message.at("result");
    }
}

int Browser::send(const std::string& method, const Json& parameters) {
    Json message = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) message["sessionId"] = session_;
    const std::string bytes = message.dump() + '\0';
    if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != static_cast<ssize_t>(bytes.size()))
        throw_system_error("writing to Chromium");
    return last_id_;
}

Json Browser::receive() {
    while (unread_.find('\0') == std::string::npos) {
        pollfd waiting{.fd = socket_.get(), .events = POLLIN};
        if (poll(&waiting, 1, kBrowserTimeoutMs) != 1) throw Error("Chromium does not answer");
        char bytes[1 << 16];
        const ssize_t size = read(socket_.get(), bytes, sizeof bytes);
        if (size <= 0) throw Error("Chromium has ended");
        unread_.append(bytes, size);
    }
    const size_t end = unread_.find('\0');
    Json message = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    if (message.contains("method")) note(message.at("method"), message.at("params"));
    return message;
}

void Browser::note(const std::string& event, const Json& details) {
    if (event == "Page.loadEventFired") loaded_ = true;
    if (event == "Runtime.exceptionThrown") problems_.push_back(details.at("exceptionDetails").dump());
    if (event == "Log.entryAdded" && details.at("entry").at("level") == "error")
        problems_.push_back(details.at("entry").at("text"));
    if (event == "Page.javascriptDialogOpening") {
        problems_.push_back("a dialog: " + details.at("message").get<std::string>());
        send("Page.handleJavaScriptDialog", {{"accept", false}});
    }
    if (event == "Network.requestWillBeSent") {
        const std::string address = details.at("request").at("url");
        if (!address.starts_with("file:") && !address.starts_with("data:"))
            problems_.push_back("a request: " + address);
    }
}

Browser& shared_browser() {
    if (!find_browser()) skip_test("there is no Chromium on the PATH; CUGRADE_TEST_BROWSER can name one");
    static Browser browser;
    return browser;
}

}  // namespace cugrade
