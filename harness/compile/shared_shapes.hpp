// nvcc writes `__shared__ float tile[16][17]` to PTX as `.b8 tile[1088]`. This writes it as `.b8 tile[16][17][4]`,
// which means the same to ptxas, and lets a finding name tile[1][0].
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cugrade {

class SharedShapes {
public:
    // From the C that nvcc's front end makes of the device code, where templates and constants are resolved.
    explicit SharedShapes(std::string_view device_source);

    // Changes a line of PTX only if it declares an array of two or more dimensions.
    void restore_in(std::string& line) const;

private:
    std::map<std::string, std::vector<uint64_t>, std::less<>> shapes_;  // By symbol.
};

}  // namespace cugrade
