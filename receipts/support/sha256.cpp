#include "receipts/support/sha256.hpp"

#include <cryptopp/sha.h>
#include <fmt/format.h>

#include <array>

namespace incan {

struct Sha256::State {
  CryptoPP::SHA256 hash;
};

Sha256::Sha256() : state_(std::make_unique<State>()) {}
Sha256::Sha256(Sha256&&) noexcept = default;
Sha256& Sha256::operator=(Sha256&&) noexcept = default;
Sha256::~Sha256() = default;

void Sha256::update(std::string_view bytes) {
  state_->hash.Update(reinterpret_cast<const CryptoPP::byte*>(bytes.data()), bytes.size());
}

std::string Sha256::hex() const {
  std::array<CryptoPP::byte, CryptoPP::SHA256::DIGESTSIZE> digest{};
  CryptoPP::SHA256(state_->hash).Final(digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string Sha256::identity() const { return std::string(kIdentityPrefix) + hex(); }

std::string sha256_hex(std::string_view bytes) {
  Sha256 hash;
  hash.update(bytes);
  return hash.hex();
}

std::string identity_of(std::string_view bytes) { return std::string(kIdentityPrefix) + sha256_hex(bytes); }

}  // namespace incan
