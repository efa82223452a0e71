#include "cli/driver/native/store.hpp"

#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "cli/driver/console.hpp"
#include "cli/driver/environment.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kDefaultLimit = uint64_t{512} << 20;
constexpr std::string_view kStaging = "staging";

const std::string& created(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError("create the folder", folder, error.message());
  return folder;
}

/// Empty for what cannot be listed, as when another process has just removed it.
std::vector<fs::path> children(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator each(folder, error); !error && each != fs::end(each); each.increment(error)) {
    found.push_back(each->path());
  }
  return found;
}

fs::path path_of(const std::string& root, std::string_view kind, std::string_view key) {
  return fs::path(root) / kind / key.substr(kIdentityPrefix.size());
}

StoreEntry describe(std::string_view kind, const fs::path& folder) {
  std::error_code error;
  const auto used = std::chrono::file_clock::to_sys(fs::last_write_time(folder, error));
  StoreEntry entry{std::string(kind), fmt::format("{}{}", kIdentityPrefix, folder.filename().string()), folder};
  if (!error) entry.last_used = std::chrono::nanoseconds(used.time_since_epoch()).count();
  for (const fs::path& file : children(folder)) {
    if (const auto size = fs::file_size(file, error); !error) entry.bytes += size;
  }
  return entry;
}

}  // namespace

Scratch::Scratch(const std::string& parent) : path_(created(parent) + "/XXXXXX") {
  if (!mkdtemp(path_.data())) throw FileError("create a folder in", parent, std::generic_category().message(errno));
}

Scratch::Scratch(Scratch&& other) noexcept : path_(std::exchange(other.path_, {})) {}

Scratch::~Scratch() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

std::string Scratch::operator/(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

std::string Store::location() {
  const fs::path home = incan_home();
  if (home.empty()) throw CommandError("there is no place for the Oven store", "set INCAN_HOME or HOME");
  return fs::absolute(home / "oven/store/v2").lexically_normal();
}

uint64_t Store::limit() {
  const std::string_view text = environment("INCAN_OVEN_STORE_LIMIT");
  uint64_t bytes = kDefaultLimit;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bytes);
  if (text.empty() || (error == std::errc() && end == text.data() + text.size())) return bytes;
  throw CommandError(fmt::format("INCAN_OVEN_STORE_LIMIT must be a number of bytes, not `{}`", text));
}

std::vector<StoreEntry> Store::entries() {
  std::vector<StoreEntry> all;
  for (const std::string_view kind : {kPlan, kLoaf}) {
    for (const fs::path& folder : children(fs::path(location()) / kind)) all.push_back(describe(kind, folder));
  }
  std::ranges::sort(all, {}, &StoreEntry::last_used);
  return all;
}

bool Store::exists() {
  std::error_code ignored;
  return fs::is_directory(location(), ignored);
}

Store::Store() : root_(location()), lock_(created(root_)) {
  limit();  // A bad setting is reported before any work is done.
  flock(lock_.number(), LOCK_SH);
}

std::optional<std::string> Store::find(std::string_view kind, std::string_view key) const {
  const fs::path path = path_of(root_, kind, key);
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return path;
}

Scratch Store::stage() const { return Scratch(fs::path(root_) / kStaging); }

void Store::publish(const Scratch& staged, std::string_view kind, std::string_view key) const {
  const fs::path path = path_of(root_, kind, key);
  std::error_code error;
  for (const fs::path& file : children(staged.path())) {
    constexpr auto kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    fs::permissions(file, kWrite, fs::perm_options::remove, error);
  }
  created(path.parent_path());
  fs::rename(staged.path(), path, error);
  if (!find(kind, key)) throw FileError("publish", path, error.message());
}

void Store::discard(std::string_view kind, std::string_view key) const {
  const Scratch bin = stage();
  std::error_code ignored;
  fs::rename(path_of(root_, kind, key), bin / "entry", ignored);
}

std::vector<StoreEntry> Store::excess() {
  std::vector<StoreEntry> all = entries();
  const uint64_t most = limit();
  for (uint64_t kept = 0; !all.empty() && all.back().bytes <= most - kept; all.pop_back()) kept += all.back().bytes;
  return all;
}

std::vector<StoreEntry> Store::prune(bool wait) const {
  if (flock(lock_.number(), LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) return {};
  std::vector<StoreEntry> removed = excess();
  for (const StoreEntry& entry : removed) discard(entry.kind, entry.key);
  std::error_code ignored;
  fs::remove_all(fs::path(root_) / kStaging, ignored);
  return removed;
}

}  // namespace incan::driver
