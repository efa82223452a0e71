#include "compiler/rust/runtime.hpp"

#include <algorithm>

namespace incan::rust {
namespace {

constexpr std::string_view kSignatures[] = {
#define INCAN_SIGNATURE(id, name, signature, effect) signature,
    INCAN_INTRINSICS(INCAN_SIGNATURE)
#undef INCAN_SIGNATURE
};

/// Read from the source itself, so that no list can disagree with it.
std::set<std::string_view> public_functions(std::string_view folder) {
  constexpr std::string_view kMark = "pub fn ";
  std::set<std::string_view> names;
  for (const auto& [module, text] : runtime_modules()) {
    if (!module.starts_with(folder)) continue;
    for (size_t at = text.find(kMark); at != std::string_view::npos; at = text.find(kMark, at + 1)) {
      const std::string_view rest = text.substr(at + kMark.size());
      names.insert(rest.substr(0, rest.find_first_of("(<, ")));
    }
  }
  return names;
}

}  // namespace

std::map<std::string, std::string_view> runtime_files() {
  std::map<std::string, std::string_view> files;
  for (const auto& [module, text] : runtime_modules()) {
    std::string path(module);
    std::ranges::replace(path, '.', '/');
    files[path + ".rs"] = text;
  }
  return files;
}

bool runtime_has(incnsem::Intrinsic intrinsic) {
  static const std::set<std::string_view> kNames = public_functions("intrinsics.");
  return kNames.contains(incnsem::name_of(intrinsic));
}

const std::set<std::string_view>& runtime_providers() {
  static const std::set<std::string_view> kNames = public_functions("providers.");
  return kNames;
}

ArgumentForm argument_form(incnsem::Intrinsic intrinsic, size_t parameter) {
  std::string_view rest = kSignatures[static_cast<size_t>(intrinsic)].substr(1);
  for (int brackets = 0; parameter > 0; rest.remove_prefix(1)) {
    brackets += rest[0] == '[' ? 1 : rest[0] == ']' ? -1 : 0;
    if (rest[0] == ',' && brackets == 0) --parameter;
  }
  if (rest.starts_with(' ')) rest.remove_prefix(1);
  if (rest.starts_with("list[") || rest.starts_with("mut list[")) return ArgumentForm::Items;
  return rest[0] == 'T' || rest[0] == 'K' || rest[0] == 'V' ? ArgumentForm::Generic : ArgumentForm::Plain;
}

}  // namespace incan::rust
