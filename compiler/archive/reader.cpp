#include "compiler/archive/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "compiler/archive/standard_paths.hpp"
#include "compiler/archive/validation.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/ir/walk.hpp"
#include "incnsem/encoding.hpp"
#include "incnsem/wire.hpp"
#include "receipts/support/unicode.hpp"
#include "receipts/support/versions.hpp"

namespace incan::archive {
namespace {

using namespace sem;
using check::Symbol;

constexpr size_t kDeepestNesting = 100'000;
constexpr size_t kLargestType = 100'000;
/// Of all its files together.
constexpr size_t kLargestSource = size_t{64} << 20;

/// Numbers the labels from zero, so that no false count sizes a table.
void renumber_labels(ir::Body& body) {
  std::map<uint32_t, uint32_t> numbers;
  ir::for_each_statement(body.statements, [&](ir::Statement& statement) {
    if (ir::has_label(statement.op) || statement.op == ir::Op::Break || statement.op == ir::Op::Continue)
      statement.index = numbers.try_emplace(statement.index, numbers.size()).first->second;
  });
  body.label_count = numbers.size();
}

struct Tables {
  Program& program;
  check::ImportedPackage& package;
  std::vector<ModuleId> modules;
  std::vector<ParamId> params;
  std::vector<TypeId> types;
  std::vector<std::pair<FileId, uint32_t>> files;  ///< With each one's length.
};

class Input {
 public:
  Input(Tables& tables, std::string_view bytes) : wire(bytes), tables_(tables) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  void intrinsic(uint32_t& index) {
    const auto found = incnsem::find_intrinsic(wire.text());
    if (!found) wire.refuse("it uses an intrinsic that this version lacks");
    index = static_cast<uint32_t>(*found);
  }
  void required_field(uint32_t& index) {
    index = tables_.program.required_fields.size();
    get(tables_.program.required_fields.emplace_back());
  }
  std::string name() {
    std::string text = wire.text();
    if (!is_valid_utf8(text)) wire.refuse("a name is not UTF-8");
    return text;
  }

  incnsem::WireReader wire;

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, Int128>) {
      value = wire.signed_number();
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(wire.number(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_enum_v<T>) {
      constexpr auto kOrder = stored_order(T());
      value = kOrder[wire.number(kOrder.size() - 1)];
    } else {
      transfer(*this, value);
    }
  }
  void get(double& value) { value = wire.real(); }
  void get(std::string& text) { text = wire.text(); }
  void get(std::string_view& text) { text = tables_.package.names.emplace_back(name()); }
  template <class T>
  void get(std::vector<T>& items) {
    if (++depth_ > kDeepestNesting) wire.refuse("it is nested too deeply");
    for (size_t left = wire.count(); left > 0; --left) get(items.emplace_back());
    --depth_;
  }
  void get(std::vector<bool>& flags) {
    wire.list(flags, [&] { return wire.flag(); });
  }
  template <class T>
  void get(std::optional<T>& item) {
    if (wire.flag()) get(item.emplace());
  }
  template <class... T>
  void get(std::variant<T...>& item) {
    const uint32_t held = wire.number(sizeof...(T) - 1);
    uint32_t position = 0;
    ((position++ == held ? get(item.template emplace<T>()) : void()), ...);
  }
  template <class T>
  T pick(const std::vector<T>& table) {
    const uint32_t number = wire.number(table.size());
    return number == 0 ? T() : table[number - 1];
  }
  void get(ModuleId& id) { id = pick(tables_.modules); }
  void get(DeclId& id) { id = pick(tables_.package.decls); }
  void get(FunctionId& id) { id = pick(tables_.package.functions); }
  void get(GlobalId& id) { id = pick(tables_.package.globals); }
  void get(ParamId& id) { id = pick(tables_.params); }
  void get(TypeId& id) { id = pick(tables_.types); }
  void get(Span& span) {
    if (const auto [file, length] = pick(tables_.files); file) {
      span = {file, wire.number(length)};
      span.end = span.start + wire.number(length - span.start);
    }
  }

  Tables& tables_;
  size_t depth_ = 0;
};

class Reader {
 public:
  Reader(check::Context& context, std::string_view name, const modules::Package& stored,
         check::ImportedPackage& package, Span asked_at)
      : context_(context),
        program_(context.program),
        name_(name),
        stored_(stored),
        package_(package),
        asked_at_(asked_at),
        tables_{program_, package},
        in_(tables_, stored.archive.interface) {}

  ModuleId read() {
    if (const uint32_t version = in_.wire.number(); version != kVersion) {
      throw incnsem::DecodeError("its interface has " + unsupported_version(version, kVersion));
    }
    in_.wire.list(tables_.modules, [&] { return module_at(in_.wire.text()); });
    // Until they are defined, the entities must be harmless to the passes that visit the whole program.
    const ModuleId home = module_at("pub::" + name_);
    read_homes(package_.decls, &check::ImportedPackage::decls, own_decls_, find_standard_type, [&] {
      context_.decl_sources.add({});
      return program_.decls.add({.module = home});
    });
    read_homes(package_.functions, &check::ImportedPackage::functions, own_functions_, find_standard_function,
               [&] { return context_.add_function({.module = home}, {}); });
    read_homes(package_.globals, &check::ImportedPackage::globals, own_globals_, find_standard_global,
               [&] { return program_.globals.add({.module = home}); });
    in_.wire.list(tables_.params, [&] { return program_.params.add({}); });
    in_.wire.list(tables_.types, [&] { return read_type(); });
    read_definitions();
    std::vector<Namespace> namespaces;
    std::vector<GlobalId> initialization;
    in_(namespaces, initialization);
    std::ranges::for_each(namespaces, [&](Namespace& space) { open(space); });
    read_bodies();
    schedule(initialization);
    return home;
  }

 private:
  void schedule(const std::vector<GlobalId>& initialization) {
    std::set<GlobalId> unscheduled(own_globals_.begin(), own_globals_.end());
    for (const GlobalId id : initialization) {
      if (unscheduled.erase(id) == 0) in_.wire.refuse("it initialises a static twice, or one that is not its own");
      if (program_.globals[id].initializer) program_.initialization.push_back(id);
    }
  }

  /// The module of that path, made with its ancestors when it is first named.
  ModuleId module_at(const std::string& path) {
    const std::string root = "pub::" + name_;
    if (path != root && !path.starts_with(root + "::") && path != "main")
      in_.wire.refuse("it names a module outside itself");
    if (!is_valid_utf8(path)) in_.wire.refuse("a name is not UTF-8");
    if (const auto known = modules_.find(path); known != modules_.end()) return known->second;
    const ModuleId module = check::enter_module(context_, context_.loader.add_published(path));
    program_.modules[module].package = name_;
    return modules_[path] = module;
  }

  template <class T>
  void read_homes(std::vector<T>& all, std::vector<T> check::ImportedPackage::*imported, std::vector<T>& own,
                  const auto& find_standard, const auto& add_blank) {
    in_.wire.list(all, [&] {
      Home home{};
      in_(home);
      if (home == Home::Own) return own.emplace_back(add_blank());
      if (home == Home::Standard) {
        StandardPath path;
        in_(path);
        if (const T found = find_standard(context_, path)) return found;
        throw incnsem::DecodeError(fmt::format("it uses `std.{}.{}{}{}`{}{}, which this version lacks", path.module,
                                               path.type, path.type.empty() || path.name.empty() ? "" : ".", path.name,
                                               path.shape.empty() ? "" : " as ", path.shape));
      }
      const std::string other = in_.wire.text();
      if (!import_package(context_, other, asked_at_)) in_.wire.refuse(fmt::format("it needs the package `{}`", other));
      const std::vector<T>& theirs = context_.packages.at(other).*imported;
      const uint32_t number = in_.wire.number();
      if (number >= theirs.size()) in_.wire.refuse(fmt::format("it was baked against another `{}`", other));
      return theirs[number];
    });
  }

  TypeId read_type() {
    Type type;
    in_(type);
    validate_shape(type);
    const TypeId id =
        type.kind == TypeKind::Union ? program_.types.union_of(type.arguments) : program_.types.intern(type);
    if (program_.types.weight(id) > kLargestType) in_.wire.refuse("a type is too large");
    return id;
  }

  /// Everything is tested before the next thing relies on it, and a failure leaves the entities blank.
  void read_definitions() {
    try {
      for (const ParamId id : tables_.params) in_(program_.params[id]);
      for (const DeclId id : own_decls_) {
        transfer(in_, program_.decls[id], context_.decl_sources[id]);
        context_.decl_sources[id].field_declarers.assign(program_.decls[id].fields.size(), id);
      }
      for (const FunctionId id : own_functions_) {
        in_(program_.functions[id], context_.recipes[id].preset_count);
        program_.functions[id].symbol = in_.name();
      }
      for (const GlobalId id : own_globals_) {
        FunctionId original;
        in_(program_.globals[id], original);
        if (original) context_.undecorated[id] = original;
      }
      for (const TypeId type : tables_.types) validate_arity(program_, type);
      for (const ParamId id : tables_.params) validate(program_, program_.params[id]);
      for (const FunctionId id : own_functions_) validate(program_, program_.functions[id]);
      for (const GlobalId id : own_globals_) validate(program_, program_.globals[id]);
      for (const DeclId id : own_decls_) validate(program_, id, context_.decl_sources[id]);
    } catch (const incnsem::DecodeError&) {
      const ModuleId home = module_at("pub::" + name_);
      for (const DeclId id : own_decls_) program_.decls[id] = {.module = home};
      for (const FunctionId id : own_functions_) program_.functions[id] = {.module = home};
      for (const GlobalId id : own_globals_) program_.globals[id] = {.module = home};
      throw;
    }
  }

  void open(Namespace& space) {
    const ModuleId module = module_at(space.path);
    if (const size_t last = space.path.rfind("::");
        space.path.size() > name_.size() + std::string_view("pub::").size()) {
      const ModuleId parent = module_at(space.path.substr(0, last));
      context_.scopes[parent].children[package_.names.emplace_back(space.path.substr(last + 2))] = module;
    }
    check::ModuleScope& scope = context_.scopes[module];
    std::ranges::copy_if(space.derivable, std::back_inserter(scope.derivable),
                         [](DeclId id) { return static_cast<bool>(id); });
    for (Entry& entry : space.entries) {
      validate(program_, entry);
      std::string missing;
      for (const std::string& feature : entry.features) {
        if (entry.symbol.kind == Symbol::Kind::Missing || !stored_.features.contains(feature))
          missing += (missing.empty() ? "" : ",") + feature;
      }
      if (!missing.empty() || entry.symbol.kind == Symbol::Kind::Missing) {
        scope.unavailable[entry.name] = {
            Code::InactiveFeature,
            {},
            fmt::format("`{}` needs a feature of the package `{}` that is not enabled", entry.name, name_),
            {},
            {fmt::format("list `{0}` under the dependency's `features`, and bake the package with `--features {0}`",
                         missing)}};
      } else if (entry.symbol.kind == Symbol::Kind::Error) {
        scope.unavailable[entry.name] = {Code::Import,
                                         {},
                                         fmt::format("several modules of `{}` declare `{}`", space.path, entry.name),
                                         {},
                                         {"import it from the module that you mean"}};
      } else {
        scope.names[entry.name] = {.name = {entry.name}, .exported = true, .symbol = std::move(entry.symbol)};
      }
    }
  }

  /// A file of blanks that has the lines of the package's own.
  std::pair<FileId, uint32_t> read_file(Input& in) {
    SourceFile file{fmt::format("<{}>/{}", name_, in.wire.text())};
    for (size_t lines = in.wire.count(); lines > 0; --lines) {
      file.text.append(in.wire.number(source_left_ - file.text.size()), ' ');
      if (lines > 1 && !file.text.empty()) file.text.back() = '\n';
    }
    const uint32_t length = file.text.size();
    source_left_ -= length;
    return {context_.loader.sources().add(std::move(file)), length};
  }

  void read_bodies() {
    Input in(tables_, stored_.archive.bodies);
    if (!in.wire.at_end()) in.wire.list(tables_.files, [&] { return read_file(in); });
    while (!in.wire.at_end()) {
      FunctionId id;
      auto code = std::make_shared<ir::GenericFunction>();
      in(id, *code);
      if (!id || program_.modules[program_.functions[id].module].package != name_)
        in.wire.refuse("a body has no function");
      validate(program_, program_.functions[id], *code);
      std::ranges::for_each(code->bodies, renumber_labels);
      program_.functions[id].published = std::move(code);
    }
    for (const FunctionId id : own_functions_) {
      Function& function = program_.functions[id];
      if (function.published) {
        function.symbol.clear();
      } else if (function.symbol.empty()) {
        function.symbol = fmt::format("pub::{}::{}", name_, function.name);
      }
    }
  }

  check::Context& context_;
  Program& program_;
  std::string name_;
  const modules::Package& stored_;
  check::ImportedPackage& package_;
  Span asked_at_;
  Tables tables_;
  Input in_;
  std::map<std::string, ModuleId> modules_;
  std::vector<DeclId> own_decls_;
  std::vector<FunctionId> own_functions_;
  std::vector<GlobalId> own_globals_;
  size_t source_left_ = kLargestSource;
};

}  // namespace

ModuleId import_package(check::Context& context, std::string_view name, Span asked_at) {
  const auto [entry, added] = context.packages.try_emplace(std::string(name));
  const auto& packages = context.loader.project().packages;
  const auto stored = packages.find(name);
  if (added && stored != packages.end()) {
    try {
      entry->second.root = Reader(context, name, stored->second, entry->second, asked_at).read();
    } catch (const incnsem::DecodeError& error) {
      context.diagnostics
          .report(Code::Import, asked_at,
                  fmt::format("the package `{}` {} cannot be read: {}", name, stored->second.version, error.what()))
          .hint("bake it again with `incan oven bake`");
    }
  }
  return entry->second.root;
}

}  // namespace incan::archive
