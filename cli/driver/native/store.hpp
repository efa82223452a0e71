#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/driver/native/process.hpp"

namespace incan::driver {

/// A new folder, which goes with this object unless it has been renamed.
class Scratch {
 public:
  explicit Scratch(const std::string& parent);
  Scratch(Scratch&& other) noexcept;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch();
  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const;

 private:
  std::string path_;
};

struct StoreEntry {
  std::string kind;  ///< `plan` or `loaf`.
  std::string key;   ///< An identity.
  std::string path;
  uint64_t bytes = 0;
  int64_t last_used = 0;  ///< In nanoseconds since 1970.
};

/// Oven's immutable folders, each under a kind and an identity. While any process has the store open, no other removes
/// anything from it.
class Store {
 public:
  static constexpr std::string_view kPlan = "plan";
  static constexpr std::string_view kLoaf = "loaf";

  /// `oven/store/v2` in `$INCAN_HOME` or `~/.incan`. Static functions neither open the store nor create it.
  static std::string location();
  static uint64_t limit();
  /// Least recently used first.
  static std::vector<StoreEntry> entries();
  static bool exists();

  /// Throws FileError or CommandError.
  Store();

  /// The entry's folder, which now counts as used.
  std::optional<std::string> find(std::string_view kind, std::string_view key) const;
  Scratch stage() const;
  /// Moves the folder into place at once. If another process was first, its entry stays.
  void publish(const Scratch& staged, std::string_view kind, std::string_view key) const;
  /// For an entry that was found damaged.
  void discard(std::string_view kind, std::string_view key) const;

  /// The entries, least recently used first, that must go for the rest to fit the limit.
  static std::vector<StoreEntry> excess();
  /// Removes those, and what killed builds left behind, and gives them. Nothing may be used afterwards that was found
  /// before. If the store is open elsewhere, it waits or else does nothing.
  std::vector<StoreEntry> prune(bool wait) const;

 private:
  std::string root_;
  Descriptor lock_;
};

}  // namespace incan::driver
