#include "vm/library/digests.hpp"

#define CRYPTOPP_ENABLE_NAMESPACE_WEAK 1
#define XXH_INLINE_ALL

#include <cryptopp/blake2.h>
#include <cryptopp/md5.h>
#include <cryptopp/sha.h>
#include <cryptopp/sha3.h>
#include <cryptopp/shake.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <type_traits>

#include "vm/values/objects.hpp"

namespace incan::vm {
namespace {

/// These states lie outside the heap that a memory limit covers.
constexpr size_t kMaxOpen = 65536;

template <class Hash>
class Cryptographic final : public Digests::State {
 public:
  void update(std::string_view data) override {
    hash_.Update(reinterpret_cast<const CryptoPP::byte*>(data.data()), data.size());
  }
  size_t size() const override { return std::is_base_of_v<CryptoPP::SHAKE, Hash> ? 0 : hash_.DigestSize(); }
  void finish(std::span<uint8_t> digest) override { hash_.TruncatedFinal(digest.data(), digest.size()); }

 private:
  Hash hash_;
};

/// The digest is the hash's integer, least significant byte first.
template <class Context, auto kReset, auto kUpdate, auto kDigest, auto kToBigEndian, class BigEndian>
class Xxhash final : public Digests::State {
 public:
  Xxhash() { kReset(&context_, 0); }
  void update(std::string_view data) override { kUpdate(&context_, data.data(), data.size()); }
  size_t size() const override { return sizeof(BigEndian); }
  void finish(std::span<uint8_t> digest) override {
    BigEndian value;
    kToBigEndian(&value, kDigest(&context_));
    std::ranges::reverse_copy(value.digest, digest.begin());
  }

 private:
  Context context_{};
};

template <class Algorithm>
std::unique_ptr<Digests::State> start() {
  return std::make_unique<Algorithm>();
}

struct Algorithm {
  std::string_view name;
  std::unique_ptr<Digests::State> (*start)();
};

constexpr Algorithm kAlgorithms[] = {
    {"md5", start<Cryptographic<CryptoPP::Weak::MD5>>},
    {"sha1", start<Cryptographic<CryptoPP::SHA1>>},
    {"sha224", start<Cryptographic<CryptoPP::SHA224>>},
    {"sha256", start<Cryptographic<CryptoPP::SHA256>>},
    {"sha384", start<Cryptographic<CryptoPP::SHA384>>},
    {"sha512", start<Cryptographic<CryptoPP::SHA512>>},
    {"sha3_224", start<Cryptographic<CryptoPP::SHA3_224>>},
    {"sha3_256", start<Cryptographic<CryptoPP::SHA3_256>>},
    {"sha3_384", start<Cryptographic<CryptoPP::SHA3_384>>},
    {"sha3_512", start<Cryptographic<CryptoPP::SHA3_512>>},
    {"shake128", start<Cryptographic<CryptoPP::SHAKE128>>},
    {"shake256", start<Cryptographic<CryptoPP::SHAKE256>>},
    {"blake2b", start<Cryptographic<CryptoPP::BLAKE2b>>},
    {"blake2s", start<Cryptographic<CryptoPP::BLAKE2s>>},
    {"xxh32",
     start<Xxhash<XXH32_state_t, XXH32_reset, XXH32_update, XXH32_digest, XXH32_canonicalFromHash, XXH32_canonical_t>>},
    {"xxh64",
     start<Xxhash<XXH64_state_t, XXH64_reset, XXH64_update, XXH64_digest, XXH64_canonicalFromHash, XXH64_canonical_t>>},
    {"xxh3_64", start<Xxhash<XXH3_state_t, XXH3_64bits_reset_withSeed, XXH3_64bits_update, XXH3_64bits_digest,
                             XXH64_canonicalFromHash, XXH64_canonical_t>>},
    {"xxh3_128", start<Xxhash<XXH3_state_t, XXH3_128bits_reset_withSeed, XXH3_128bits_update, XXH3_128bits_digest,
                              XXH128_canonicalFromHash, XXH128_canonical_t>>},
};

}  // namespace

int64_t Digests::open(std::string_view algorithm) {
  const auto* found = std::ranges::find(kAlgorithms, algorithm, &Algorithm::name);
  if (found == std::end(kAlgorithms)) raise(fmt::format("ValueError: unknown hash algorithm '{}'", algorithm));
  if (open_.size() == kMaxOpen) raise(fmt::format("RuntimeError: more than {} unfinished hashers", kMaxOpen));
  open_.emplace(next_handle_, found->start());
  return next_handle_++;
}

Digests::State& Digests::operator[](int64_t handle) {
  const auto found = open_.find(handle);
  if (found == open_.end()) raise("ValueError: no such hasher");
  return *found->second;
}

std::unique_ptr<Digests::State> Digests::close(int64_t handle) {
  auto entry = open_.extract(handle);
  if (!entry) raise("ValueError: no such hasher");
  return std::move(entry.mapped());
}

}  // namespace incan::vm
