#include "incnsem/package/linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <set>

#include "incnsem/encoding.hpp"
#include "incnsem/package/references.hpp"
#include "incnsem/parts.hpp"
#include "incnsem/verifier.hpp"

namespace incan::incnsem {
namespace {

constexpr std::string_view kPackagePrefix = "pub::";
constexpr size_t kDeepestType = 1000;
constexpr size_t kMostNamesShown = 12;

/// A package that is being linked, and where each of its fragments has gone.
struct Unit {
  const Package& package;
  const SemanticFile& file;
  std::unordered_map<uint32_t, TypeId> types;
  std::unordered_map<uint32_t, ConstantId> constants;
  std::unordered_map<uint32_t, StaticId> statics;
  std::unordered_map<uint32_t, FunctionId> functions;
  std::unordered_map<uint32_t, SourceId> sources;

  const SemanticIndex& index() const { return file.index(); }
  PackageError malformed(std::string_view reason) const {
    return package.error(fmt::format("has a malformed payload: {}", reason));
  }
};

struct FunctionFragment {
  Function function;
  BodyFacts facts;
};

FunctionFragment read_function_fragment(WireReader& in) {
  FunctionFragment fragment{read_function(in)};
  in.list(fragment.facts.reads, [&] {
    const uint32_t start = in.number();
    return BodyFacts::Read{start, start + in.number(UINT32_MAX - start),
                           static_cast<uint8_t>(in.number(std::size(BodyFacts::kOwnershipNames) - 1))};
  });
  fragment.facts.requirements = read_texts(in);
  return fragment;
}

std::string package_of(const std::string& identity) {
  const size_t start = identity.starts_with(kPackagePrefix) ? kPackagePrefix.size() : 0;
  return identity.substr(start, identity.find("::", start) - start);
}

bool have_one_signature(const Function& a, const Function& b) {
  const size_t count = a.parameters.size();
  return a.parameters == b.parameters && a.result == b.result && a.registers.size() >= count &&
         b.registers.size() >= count &&
         std::equal(a.registers.begin(), a.registers.begin() + count, b.registers.begin());
}

/// Why the package exports nothing under that identity.
PackageError unavailable(const Unit& unit, const std::string& identity) {
  // An instance of a generic declaration has its type arguments after the declaration's identity.
  const std::string declared = identity.substr(0, identity.find('['));
  const auto& declarations = unit.index().declarations;
  const auto entry = std::find_if(declarations.begin(), declarations.end(),
                                  [&](const IndexEntry& each) { return each.identity == declared; });
  if (entry == declarations.end() || !is_uncovered(entry->coverage)) {
    return unit.package.error(fmt::format("has no executable declaration of `{}`", identity));
  }
  return PackageError(fmt::format("{} does not cover `{}`, which needs {}", unit.package.title(), declared,
                                  entry->coverage == Coverage::PrivateDependency ? "a private declaration"
                                                                                 : "an uncovered declaration"),
                      fmt::format("bake `{}` with `incan oven bake --embed-private`, or make what it needs public",
                                  unit.package.manifest.name));
}

/// Copies fragments into a module. Asking for one gives its id at once, and leaves the rest of the work in a queue, so
/// that a long chain of calls or fields takes no stack.
class Linker {
 public:
  Linker(Module program, Catalog& catalog) : catalog_(catalog), linked_{std::move(program)}, module_(linked_.module) {
    own_order_ = std::exchange(module_.initialization, {});
    for (const StaticId id : own_order_) {
      if (!is_standard(module_.statics[id.index])) continue;
      standard_statics_.emplace(module_.statics[id.index].identity, id);
      module_.initialization.push_back(id);
    }
    std::erase_if(own_order_, [&](StaticId id) {
      return is_standard(module_.statics[id.index]) || module_.statics[id.index].is_imported();
    });
  }

  /// The import of the program that is being followed: a function, or else a static.
  using Cause = std::pair<FunctionId, StaticId>;
  Cause cause() const { return cause_; }
  const Module& module() const { return module_; }

  /// The sources of this package are shown as they are, and those of others after their package's name.
  Unit& start_from(std::string_view package) { return *(root_ = &unit_named(package, "its entry")); }

  Unit& unit_named(std::string_view name, std::string_view need) {
    const Package* package = catalog_.find(name);
    if (!package) throw PackageError(fmt::format("there is no package `{}`, which is needed for {}", name, need));
    if (const auto found = units_.find(package); found != units_.end()) return found->second;
    Unit& unit = units_.emplace(package, Unit{*package, semantic(*package, need)}).first->second;
    later([this, &unit] { initialize(unit); });
    return unit;
  }

  void resolve_imports() {
    const size_t static_count = module_.statics.size();
    for (size_t i = 0, count = module_.functions.size(); i < count; ++i) {
      if (!module_.functions[i].is_imported()) continue;
      cause_ = {FunctionId(i), {}};
      import_function(module_.functions[i], FunctionId(i));
    }
    for (size_t i = 0; i < static_count; ++i) {
      if (!module_.statics[i].is_imported()) continue;
      cause_ = {{}, StaticId(i)};
      const Static wanted = module_.statics[i];
      import_static(wanted, StaticId(i));
    }
    cause_ = {};
  }

  void add_main(Unit& unit) { module_.entry = entry(unit, unit.index().entry); }
  void add_export(Unit& unit, const Export& offer) {
    module_.exports.push_back({entry(unit, offer.entry), offer.names, offer.parameters});
  }

  void add_remaining(Unit& unit) {
    for (size_t i = 0; i < unit.file.count(Table::Functions); ++i) load(unit, FunctionId(i));
  }

  Linked finish() {
    for (; !queue_.empty(); queue_.pop_front()) {
      cause_ = queue_.front().first;
      queue_.front().second();
    }
    cause_ = {};
    std::string titles;
    for (const Package& package : catalog_.packages()) {
      const auto unit = units_.find(&package);
      if (unit == units_.end()) continue;
      order_statics(unit->second);
      linked_.digests.push_back(package.manifest.executable.value_or(Representation()).digest);
      titles += (titles.empty() ? "" : " or ") + package.title();
    }
    module_.initialization.insert(module_.initialization.end(), own_order_.begin(), own_order_.end());
    if (const auto fault = verify(module_)) {
      throw PackageError(fmt::format("{} has code that does not verify: {}", titles, *fault));
    }
    linked_.facts.resize(module_.functions.size());
    linked_.counters.content_bytes_verified = catalog_.bytes_verified();
    return std::move(linked_);
  }

 private:
  void later(std::function<void()> work) { queue_.emplace_back(cause_, std::move(work)); }

  const SemanticFile& semantic(const Package& package, std::string_view need) {
    try {
      return catalog_.semantic(package);
    } catch (const PackageError& error) {
      throw PackageError(fmt::format("{} (needed for {})", error.what(), need), error.hint);
    }
  }

  Unit& owner_of(const std::string& identity) { return unit_named(package_of(identity), '`' + identity + '`'); }

  void require_owner(const Unit& importer, const std::string& identity) const {
    if (catalog_.find(package_of(identity))) return;
    throw importer.package.error(fmt::format("imports `{}`, which is in none of its dependencies", identity));
  }

  template <class Read>
  auto decode(const Unit& unit, Table table, size_t number, Read read) {
    if (number >= unit.file.count(table)) throw unit.malformed("a fragment mentions one that does not exist");
    const std::string_view bytes = unit.file.fragment(table, number);
    linked_.counters.payload_bytes_read += bytes.size();
    linked_.counters.declarations_decoded += table == Table::Functions || table == Table::Statics;
    try {
      WireReader in(bytes);
      auto part = read(in);
      if (!in.at_end()) in.refuse("there is data after a fragment");
      return part;
    } catch (const DecodeError& error) {
      throw unit.malformed(error.what());
    }
  }

  void initialize(Unit& unit) {
    for (const Pin& pin : unit.package.manifest.dependencies) unit_named(pin.name, unit.package.title());
    for (const auto& [global, always] : unit.index().initialization) {
      if (always) load(unit, global);
    }
  }

  /// The standard statics are in the order already, and a package's imports are ordered by their own package.
  void order_statics(const Unit& unit) {
    for (const auto& [global, always] : unit.index().initialization) {
      const auto found = unit.statics.find(global.index);
      if (found != unit.statics.end() && unordered_statics_.erase({&unit, found->second}) > 0) {
        module_.initialization.push_back(found->second);
      }
    }
  }

  Entry entry(Unit& unit, Entry entry) {
    for (FunctionId* id : {&entry.main, &entry.describe, &entry.describe_error}) {
      if (*id) *id = load(unit, *id);
    }
    return entry;
  }

  TypeId load(Unit& unit, TypeId id, size_t depth = 0) {
    if (id.index < kBuiltInTypeCount) return id;
    if (const auto found = unit.types.find(id.index); found != unit.types.end()) return found->second;
    if (depth > kDeepestType) throw unit.malformed("a type is nested too deeply");
    std::vector<Fields> variants;
    Type type = decode(unit, Table::Types, id.index - kBuiltInTypeCount, [&](WireReader& in) {
      Type head = read_type(in);
      if (is_nominal(head.kind)) variants = read_variants(in);
      return head;
    });
    for (TypeId& argument : type.arguments) {
      if (argument >= id) throw unit.malformed("an argument of a type is not an earlier type");
      argument = load(unit, argument, depth + 1);
    }
    const bool is_new = !module_.types.find(type);
    const TypeId linked = module_.types.intern(type);
    if (is_nominal(type.kind)) {
      ++linked_.counters.declarations_decoded;
      later([this, &unit, linked, is_new, variants] { define(unit, linked, variants, is_new); });
    }
    return unit.types[id.index] = linked;
  }

  void define(Unit& unit, TypeId id, std::vector<Fields> variants, bool is_new) {
    for (Fields& fields : variants) {
      for (TypeId& field : fields) field = load(unit, field);
    }
    if (is_new) return module_.types.define(id, std::move(variants));
    if (module_.types.variants(id) == variants) return;
    throw unit.package.error(fmt::format("was baked with another definition of `{}`", module_.types.display(id)));
  }

  ConstantId load(Unit& unit, ConstantId id) {
    const auto [found, added] = unit.constants.try_emplace(id.index, module_.constants.size());
    if (!added) return found->second;
    Constant constant = decode(unit, Table::Constants, id.index, read_constant);
    constant.type = load(unit, constant.type);
    module_.constants.push_back(std::move(constant));
    return found->second;
  }

  SourceId load(Unit& unit, SourceId id) {
    const auto [found, added] = unit.sources.try_emplace(id.index, module_.sources.size());
    if (!added) return found->second;
    if (id.index >= unit.index().sources.size()) throw unit.malformed("a location names no source");
    const std::string& path = unit.index().sources[id.index];
    module_.sources.push_back(&unit == root_ ? path : fmt::format("<{}>/{}", unit.package.manifest.name, path));
    return found->second;
  }

  FunctionId load(Unit& unit, FunctionId id) {
    if (const auto found = unit.functions.find(id.index); found != unit.functions.end()) return found->second;
    FunctionFragment fragment = decode(unit, Table::Functions, id.index, read_function_fragment);
    if (!fragment.function.is_imported()) return place(unit, id, std::move(fragment), {});
    require_owner(unit, fragment.function.identity);
    for (TypeId& type : fragment.function.registers) type = load(unit, type);
    fragment.function.result = load(unit, fragment.function.result);
    const FunctionId linked = import_function(std::move(fragment.function), {});
    return unit.functions[id.index] = linked;
  }

  /// `slot` is where the definition goes, if the program has a place for it.
  FunctionId place(Unit& unit, FunctionId id, FunctionFragment fragment, FunctionId slot) {
    if (!slot) slot = FunctionId(module_.functions.size());
    module_.functions.resize(std::max<size_t>(module_.functions.size(), slot.index + 1));
    linked_.facts.resize(module_.functions.size());
    linked_.facts[slot.index] = std::move(fragment.facts);
    Function& function = module_.functions[slot.index] = std::move(fragment.function);
    if (function.identity.empty()) {
      function.identity = fmt::format("{}#{}:{}", unit.package.manifest.name, id.index, function.name);
    }
    later([this, &unit, slot] {
      Function body = std::move(module_.functions[slot.index]);  // Loading its callees moves the vector.
      map_references(body, [&](auto reference) { return load(unit, reference); });
      module_.functions[slot.index] = std::move(body);
    });
    return unit.functions[id.index] = slot;
  }

  FunctionId import_function(Function wanted, FunctionId slot) {
    Unit& unit = owner_of(wanted.identity);
    const auto offer = unit.index().functions.find(wanted.identity);
    if (offer == unit.index().functions.end()) throw unavailable(unit, wanted.identity);
    const FunctionId id = offer->second;
    if (!unit.functions.contains(id.index)) {
      FunctionFragment fragment = decode(unit, Table::Functions, id.index, read_function_fragment);
      if (fragment.function.is_imported()) throw unit.malformed("an export has no code");
      place(unit, id, std::move(fragment), slot);
    }
    const FunctionId linked = unit.functions.at(id.index);
    later([this, &unit, linked, wanted = std::move(wanted)] {
      if (have_one_signature(wanted, module_.functions[linked.index])) return;
      throw unit.package.error(fmt::format("gives `{}` another signature than its caller expects", wanted.identity));
    });
    return linked;
  }

  StaticId load(Unit& unit, StaticId id) {
    if (const auto found = unit.statics.find(id.index); found != unit.statics.end()) return found->second;
    Static global = decode(unit, Table::Statics, id.index, read_static);
    global.type = load(unit, global.type);
    if (!global.is_imported()) return place(unit, id, std::move(global), {});
    require_owner(unit, global.identity);
    const StaticId linked = import_static(global, {});
    return unit.statics[id.index] = linked;
  }

  StaticId place(Unit& unit, StaticId id, Static global, StaticId slot) {
    if (!slot) slot = StaticId(module_.statics.size());
    if (is_standard(global) && global.constant) {
      // Code keeps the value that it was baked with, whatever a later standard library has under that name.
      global.identity.clear();
      module_.initialization.push_back(slot);
    } else if (is_standard(global)) {
      const auto [cell, added] = standard_statics_.try_emplace(global.identity, slot);
      if (!added) return unit.statics[id.index] = same_type(unit, global, cell->second);
      module_.initialization.push_back(slot);
    } else {
      unordered_statics_.emplace(&unit, slot);
    }
    if (global.identity.empty()) global.identity = fmt::format("{}#{}", unit.package.manifest.name, id.index);
    later([this, &unit, slot, initializer = global.initializer] {
      const FunctionId linked = load(unit, initializer);
      module_.statics[slot.index].initializer = linked;
    });
    module_.statics.resize(std::max<size_t>(module_.statics.size(), slot.index + 1));
    module_.statics[slot.index] = std::move(global);
    return unit.statics[id.index] = slot;
  }

  StaticId import_static(const Static& wanted, StaticId slot) {
    Unit& unit = owner_of(wanted.identity);
    const auto offer = unit.index().statics.find(wanted.identity);
    if (offer == unit.index().statics.end()) throw unavailable(unit, wanted.identity);
    const StaticId id = offer->second;
    if (!unit.statics.contains(id.index)) {
      Static global = decode(unit, Table::Statics, id.index, read_static);
      if (global.is_imported()) throw unit.malformed("an exported static has no initialiser");
      global.type = load(unit, global.type);
      place(unit, id, std::move(global), slot);
    }
    return same_type(unit, wanted, unit.statics.at(id.index));
  }

  StaticId same_type(const Unit& unit, const Static& wanted, StaticId found) const {
    if (module_.statics[found.index].type == wanted.type) return found;
    throw unit.package.error(fmt::format("was baked with another type for `{}`", wanted.identity));
  }

  Catalog& catalog_;
  Linked linked_;
  Module& module_;
  std::map<const Package*, Unit> units_;
  Unit* root_ = nullptr;
  std::deque<std::pair<Cause, std::function<void()>>> queue_;
  Cause cause_;
  std::vector<StaticId> own_order_;
  std::map<std::string, StaticId> standard_statics_;
  std::set<std::pair<const Unit*, StaticId>> unordered_statics_;
};

bool mentions(const Instruction& instruction, Linker::Cause cause) {
  const auto [function, global] = cause;
  if (function) return info_of(instruction.opcode).index == IndexForm::Function && instruction.index == function.index;
  return global && (instruction.target.global == global ||
                    std::any_of(instruction.operands.begin(), instruction.operands.end(),
                                [&](const Operand& operand) { return operand.place.global == cause.second; }));
}

/// The first place in the program's own source that uses the import.
Location first_use(const Module& module, const std::vector<bool>& is_own, Linker::Cause cause) {
  for (size_t i = 0; i < is_own.size(); ++i) {
    if (!is_own[i]) continue;
    const Function& function = module.functions[i];
    for (const Instruction& instruction : function.code) {
      if (!mentions(instruction, cause)) continue;
      Location location = instruction.location;
      for (InlinedId frame = instruction.inlined; frame && !location.source;
           frame = function.inlined[frame.index].parent) {
        location = function.inlined[frame.index].call;
      }
      if (location.source) return location;
    }
  }
  return {};
}

/// Says what could have been called instead.
PackageError no_such_function(const Unit& unit, std::string_view name) {
  std::string path(name);
  for (size_t dot = 0; (dot = path.find('.')) != std::string::npos;) path.replace(dot, 1, "::");
  for (const IndexEntry& entry : unit.index().declarations) {
    if (is_uncovered(entry.coverage) && entry.identity.ends_with("::" + path)) {
      return unavailable(unit, entry.identity);
    }
  }
  const std::vector<Export>& exports = unit.index().exports;
  std::string names;
  for (size_t i = 0; i < std::min(exports.size(), kMostNamesShown); ++i) {
    if (!exports[i].names.empty()) names += fmt::format("{}`{}`", i == 0 ? "" : ", ", exports[i].names.front());
  }
  if (exports.size() > kMostNamesShown) names += fmt::format(" and {} more", exports.size() - kMostNamesShown);
  return PackageError(
      name.empty() ? unit.package.title() + " has no `main`"
                   : fmt::format("{} has no public function `{}` that can be called", unit.package.title(), name),
      names.empty() ? "" : "the functions that can be called by name are " + names);
}

}  // namespace

Linked link(Module program, Catalog& catalog, std::span<const std::string> imported) {
  std::vector<bool> is_own;
  for (const Function& function : program.functions) is_own.push_back(!function.is_imported());
  Linker linker(std::move(program), catalog);
  try {
    linker.resolve_imports();
    for (const std::string& name : imported) linker.unit_named(name, "an import");
    return linker.finish();
  } catch (PackageError& error) {
    error.location = first_use(linker.module(), is_own, linker.cause());
    if (error.location.source) error.file = linker.module().sources[error.location.source.index];
    throw;
  }
}

Linked link_main(Catalog& catalog, std::string_view package) {
  Linker linker({}, catalog);
  Unit& unit = linker.start_from(package);
  if (!unit.index().entry.main) throw no_such_function(unit, "");
  linker.add_main(unit);
  return linker.finish();
}

Linked link_export(Catalog& catalog, std::string_view package, std::string_view name) {
  Linker linker({}, catalog);
  Unit& unit = linker.start_from(package);
  for (const Export& offer : unit.index().exports) {
    if (std::find(offer.names.begin(), offer.names.end(), name) != offer.names.end()) linker.add_export(unit, offer);
  }
  if (linker.module().exports.empty()) throw no_such_function(unit, name);
  return linker.finish();
}

Linked link_all(Catalog& catalog, std::string_view package) {
  Linker linker({}, catalog);
  Unit& unit = linker.start_from(package);
  linker.add_main(unit);
  for (const Export& offer : unit.index().exports) linker.add_export(unit, offer);
  linker.add_remaining(unit);
  return linker.finish();
}

}  // namespace incan::incnsem
