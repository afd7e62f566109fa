// cugrade's end of a running cugrade-confine. The two share a socket. The launcher takes its closing as the order to
// clean up and leave, and the kernel closes it however cugrade ends, whichever thread made it.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/base/descriptor.hpp"

namespace cugrade {

using Message = std::vector<std::string>;

void send_message(int channel, const Message& message);  // Lost if the other side has gone.
std::optional<Message> receive_message(int channel);     // Absent if the other side has gone.

class Launcher {
public:
    // `job` is one of those in main.cpp. `descriptors` is as in Command.
    explicit Launcher(const std::string& job, const std::map<int, int>& descriptors = {});
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;
    ~Launcher();  // Waits until it has cleaned up.

    int channel() const { return channel_.get(); }
    void send(const Message& message) const { send_message(channel(), message); }
    Message receive() const;  // Throws the launcher's failure as an Error.
    void request_stop() const;

private:
    Descriptor channel_;
    pid_t id_ = -1;
};

// The launcher's answers, as receive() expects them.
void reply(int channel, Message message);
void reply_failure(int channel, const std::string& cause);

// The form that exec takes. It points into `texts`.
std::vector<char*> c_strings(const std::vector<std::string>& texts);

}  // namespace cugrade
