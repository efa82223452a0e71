#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace incan {

/// Hashes a stream of bytes in constant memory.
class Sha256 {
 public:
  Sha256();
  Sha256(Sha256&&) noexcept;
  Sha256& operator=(Sha256&&) noexcept;
  ~Sha256();

  void update(std::string_view bytes);
  /// The digest of everything so far, as 64 lowercase hex digits. More may follow.
  std::string hex() const;
  /// The same, after `sha256:`.
  std::string identity() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

constexpr std::string_view kIdentityPrefix = "sha256:";

std::string sha256_hex(std::string_view bytes);
/// `sha256:` and the hex digest: the form in which receipts name things.
std::string identity_of(std::string_view bytes);

}  // namespace incan
