#include "harness/base/hash.hpp"

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cerrno>
#include <memory>

#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

using Sha256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string hexadecimal(const Sha256& digest) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string text;
    for (const unsigned char byte : digest) text += {kDigits[byte >> 4], kDigits[byte & 15]};
    return text;
}

}  // namespace

std::string sha256(std::string_view bytes) {
    Sha256 digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    return hexadecimal(digest);
}

std::string sha256_of_file(const fs::path& file) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!context || EVP_DigestInit(context.get(), EVP_sha256()) != 1) throw Error("OpenSSL offers no SHA-256.");
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input) throw_system_error("cannot read " + file.string());
    std::array<char, 16384> chunk;
    while (const ssize_t size = TEMP_FAILURE_RETRY(::read(input.get(), chunk.data(), chunk.size()))) {
        if (size < 0) throw_system_error("cannot read " + file.string());
        EVP_DigestUpdate(context.get(), chunk.data(), size);
    }
    Sha256 digest{};
    EVP_DigestFinal(context.get(), digest.data(), nullptr);
    return hexadecimal(digest);
}

std::string fingerprint(const std::vector<std::string>& parts) {
    std::string joined;
    for (const std::string& part : parts) joined += std::to_string(part.size()) + ':' + part;
    return sha256(joined);
}

}  // namespace cugrade
