#include "vm/providers/authority.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "incnsem/string_rules.hpp"

namespace incan::vm {
namespace {

namespace fs = std::filesystem;
using embed::Grant;

constexpr int kMaxLinks = 40;

bool is_path(std::string_view capability, std::string_view dimension) {
  return capability.starts_with("host.fs.") && dimension == "path";
}

/// Both are located paths; one that could not be located is empty, and neither holds nor lies in anything.
bool lies_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder == "/" || path[folder.size()] == '/';
}

bool covers(const Grant& grant, const std::vector<Need>& needs) {
  return std::ranges::all_of(grant.scope, [&](const auto& limit) {
    const auto need = std::ranges::find(needs, limit.first, &Need::dimension);
    if (need == needs.end()) return false;
    return is_path(grant.capability, limit.first) ? lies_within(need->value, limit.second)
                                                  : need->value == limit.second;
  });
}

bool names(const std::vector<Grant>& grants, std::string_view capability) {
  return std::ranges::find(grants, capability, &Grant::capability) != grants.end();
}

void locate_paths(std::vector<Grant>& grants) {
  for (Grant& grant : grants) {
    for (auto& [dimension, value] : grant.scope) {
      if (is_path(grant.capability, dimension)) value = value.empty() ? "" : locate(value, true).value_or("");
    }
  }
}

std::vector<std::string> capabilities_of(const std::vector<Grant>& grants) {
  std::vector<std::string> all(grants.size());
  std::ranges::transform(grants, all.begin(), &Grant::capability);
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("._-/:=").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, is_plain) ? word : "'" + incnsem::replace(word, "'", "'\\''") + "'";
}

}  // namespace

// `weakly_canonical` would not do: it leaves a dangling link unresolved, and writing to one creates its target.
std::optional<std::string> locate(std::string_view path, bool follow_last_link) {
  std::error_code error;
  fs::path reached = fs::current_path(error);
  if (error || path.find('\0') != std::string_view::npos) return std::nullopt;
  std::vector<fs::path> remaining;
  const auto push_parts = [&](const fs::path& parts) {
    remaining.insert(remaining.end(), parts.begin(), parts.end());
    std::reverse(remaining.end() - std::distance(parts.begin(), parts.end()), remaining.end());
  };
  push_parts(path);
  for (int links = 0; !remaining.empty();) {
    const fs::path part = std::move(remaining.back());
    remaining.pop_back();
    if (part.empty() || part == ".") continue;
    reached = part == ".." ? reached.parent_path() : reached / part;
    const fs::file_type type = fs::symlink_status(reached, error).type();
    // The system may get past a name that is too long for us to ask about.
    if (error && type != fs::file_type::not_found) return std::nullopt;
    if (type != fs::file_type::symlink || (remaining.empty() && !follow_last_link)) continue;
    push_parts(fs::read_symlink(reached, error));
    if (error || ++links > kMaxLinks) return std::nullopt;
    reached = reached.parent_path();
  }
  return reached.string();
}

Gatekeeper::Gatekeeper(embed::Authority authority) : authority_(std::move(authority)) {
  locate_paths(authority_.grants);
  if (authority_.ceiling) locate_paths(*authority_.ceiling);
}

std::string_view Gatekeeper::denial(std::string_view capability, std::vector<Need> needs) const {
  if (authority_.mode != embed::Authority::Mode::Governed) return {};
  if (!names(authority_.grants, capability)) return "not_granted";
  for (Need& need : needs) {
    if (is_path(capability, need.dimension)) need.value = locate(need.value, need.follows_link).value_or("");
  }
  const auto allows = [&](const Grant& grant) { return grant.capability == capability && covers(grant, needs); };
  if (authority_.ceiling && std::ranges::none_of(*authority_.ceiling, allows)) return "outside_ceiling";
  return std::ranges::any_of(authority_.grants, allows) ? "" : "out_of_scope";
}

std::vector<std::string> Gatekeeper::effective_grants() const {
  std::vector<std::string> granted = capabilities_of(authority_.grants);
  std::erase_if(granted,
                [&](const std::string& name) { return authority_.ceiling && !names(*authority_.ceiling, name); });
  return granted;
}

std::optional<std::vector<std::string>> Gatekeeper::ceiling() const {
  if (!authority_.ceiling) return std::nullopt;
  return capabilities_of(*authority_.ceiling);
}

std::string grant_for(std::string_view capability, const std::vector<Need>& needs) {
  if (needs.empty() || needs[0].value.empty()) return std::string(capability);
  Need need = needs[0];
  if (is_path(capability, need.dimension)) {
    const auto granted = locate(need.value, true);
    if (!granted) return std::string(capability);
    // A grant's own links are followed, so a link itself is granted by its folder.
    if (const auto wanted = locate(need.value, need.follows_link); wanted && wanted != granted) {
      need.value = fs::path(*wanted).parent_path();
    }
  }
  return shell_word(fmt::format("{}:{}={}", capability, need.dimension, need.value));
}

}  // namespace incan::vm
