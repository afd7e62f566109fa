#include "harness/plan/gpu_name.hpp"

#include <doctest/doctest.h>

#include <string>

namespace cugrade {

TEST_CASE("a GPU is named by whole words, in any letter case") {
    using Names = std::pair<std::string, std::string>;
    for (const Names& names : {Names{"H100", "NVIDIA H100 80GB HBM3"},
                               {"h100 pcie", "NVIDIA H100 PCIe"},
                               {"NVIDIA H100 80GB HBM3", "NVIDIA H100 80GB HBM3"},
                               {"A100", "NVIDIA A100-SXM4-40GB"},
                               {"A100-SXM", "NVIDIA A100-SXM4-40GB"},
                               {"V100", "Tesla V100-SXM2-16GB"},
                               {"L4", "NVIDIA L4"},
                               {"4090", "NVIDIA GeForce RTX 4090"},
                               {"RTX 3060", "NVIDIA GeForce RTX 3060"},
                               {"3060 ti", "NVIDIA GeForce RTX 3060 Ti"},
                               {"GeForce", "NVIDIA GeForce RTX 3060 Ti"},
                               {"4090 Laptop", "NVIDIA GeForce RTX 4090 Laptop GPU"}})
        CHECK_MESSAGE(names_gpu(names.first, names.second), names.first);
    for (const Names& names : {Names{"L4", "NVIDIA L40S"},
                               {"NVIDIA L4", "NVIDIA L40"},
                               {"L40", "NVIDIA L40S"},
                               {"A10", "NVIDIA A100-SXM4-40GB"},
                               {"A10", "NVIDIA A10G"},
                               {"H200", "NVIDIA GH200 480GB"},
                               {"H100 NVL", "NVIDIA H100 PCIe"},
                               {"RTX 3060", "NVIDIA GeForce RTX 3060 Ti"},
                               {"4070 Ti", "NVIDIA GeForce RTX 4070 Ti SUPER"},
                               {"4090", "NVIDIA GeForce RTX 4090 Laptop GPU"},
                               {"Tesla T4 16GB", "Tesla T4"},
                               {"-", "Tesla V100-SXM2-16GB"}})
        CHECK_MESSAGE(!names_gpu(names.first, names.second), names.first);
}

}  // namespace cugrade
