#include "compiler/archive/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/archive/standard_paths.hpp"
#include "incnsem/wire.hpp"

namespace incan::archive {
namespace {

using namespace sem;

/// Numbers things in the order in which they are first named.
template <class T>
struct Table {
  std::vector<T> items;
  std::map<T, uint32_t> numbers;
  size_t written = 0;

  /// From 1, so that 0 can stand for none.
  uint32_t number(T item) {
    const auto [entry, added] = numbers.try_emplace(item, items.size() + 1);
    if (added) items.push_back(item);
    return entry->second;
  }
};

struct Tables {
  check::Context& context;
  Table<ModuleId> modules;
  Table<DeclId> decls;
  Table<FunctionId> functions;
  Table<GlobalId> globals;
  Table<ParamId> params;
  Table<TypeId> types;
  Table<FileId> files;
};

/// One part of the archive. The parts share their tables.
class Output {
 public:
  explicit Output(Tables& tables) : tables_(tables) {}

  template <class... T>
  void operator()(T&&... values) {
    (put(values), ...);
  }
  void intrinsic(uint32_t index) { wire_.text(incnsem::name_of(static_cast<incnsem::Intrinsic>(index))); }
  void required_field(uint32_t index) { wire_.text(tables_.context.program.required_fields[index]); }
  std::string take() { return std::move(wire_).take(); }

 private:
  template <class T>
  void put(T& value) {
    using Plain = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Plain, Int128>) {
      wire_.signed_number(value);
    } else if constexpr (std::is_integral_v<Plain>) {
      wire_.number(value);
    } else if constexpr (std::is_enum_v<Plain>) {
      constexpr auto kOrder = stored_order(Plain());
      const auto* found = std::ranges::find(kOrder, value);
      if (found == kOrder.end()) throw std::logic_error("an enumerator is missing from its `stored_order`");
      wire_.number(found - kOrder.begin());
    } else if constexpr (std::is_same_v<Plain, double>) {
      wire_.real(value);
    } else if constexpr (std::is_convertible_v<Plain, std::string_view>) {
      wire_.text(value);
    } else {
      transfer(*this, value);
    }
  }
  template <class T>
  void put(std::vector<T>& items) {
    wire_.number(items.size());
    for (T& item : items) put(item);
  }
  void put(std::vector<bool>& flags) {
    wire_.list(flags, [&](bool flag) { wire_.number(flag ? 1 : 0); });
  }
  template <class T>
  void put(std::optional<T>& item) {
    wire_.number(item ? 1 : 0);
    if (item) put(*item);
  }
  template <class... T>
  void put(std::variant<T...>& item) {
    wire_.number(item.index());
    std::visit([this](auto& held) { this->put(held); }, item);
  }
  template <class Tag>
  void refer(Table<Id<Tag>>& table, Id<Tag> id) {
    wire_.number(id ? table.number(id) : 0);
  }
  void put(ModuleId& id) { refer(tables_.modules, id); }
  void put(DeclId& id) { refer(tables_.decls, id); }
  void put(FunctionId& id) { refer(tables_.functions, id); }
  void put(GlobalId& id) { refer(tables_.globals, id); }
  void put(ParamId& id) { refer(tables_.params, id); }
  void put(TypeId& id) {
    if (id) number_parts(id);
    refer(tables_.types, id);
  }
  void put(Span& span) {
    const bool is_kept = span.file && !tables_.context.loader.sources()[span.file].standard;
    refer(tables_.files, is_kept ? span.file : FileId());
    if (is_kept) (*this)(span.start, span.end - span.start);
  }
  void number_parts(TypeId type) {
    if (tables_.types.numbers.contains(type)) return;
    for (const TypeId argument : tables_.context.program.types[type].arguments) number_parts(argument);
    tables_.types.number(type);
  }

  Tables& tables_;
  incnsem::WireWriter wire_;
};

class Writer {
 public:
  Writer(check::Context& context, Disclosure& disclosure, const Numbering& start)
      : context_(context), program_(context.program), disclosure_(disclosure), tables_{context}, standard_(context) {
    for (const DeclId id : start.decls) tables_.decls.number(id);
    for (const FunctionId id : start.functions) tables_.functions.number(id);
    for (const GlobalId id : start.globals) tables_.globals.number(id);
  }

  Numbering numbering() const { return {tables_.decls.items, tables_.functions.items, tables_.globals.items}; }

  modules::Archive write(std::vector<Namespace>& namespaces, std::vector<GlobalId>& initialization,
                         const std::string& root) {
    Output names(tables_);
    names(namespaces, initialization);
    while (drain(tables_.types, &Writer::write_type) || drain(tables_.params, &Writer::write_param) ||
           drain(tables_.decls, &Writer::write_decl) || drain(tables_.functions, &Writer::write_function) ||
           drain(tables_.globals, &Writer::write_global)) {
    }
    std::string interface = directory();
    for (Output* part : {&types_, &params_, &decls_, &functions_, &globals_, &names}) interface += part->take();
    return {std::move(interface), files(root) + bodies_.take()};
  }

 private:
  template <class T>
  bool drain(Table<T>& table, void (Writer::*write_one)(T)) {
    const bool had_more = table.written < table.items.size();
    while (table.written < table.items.size()) (this->*write_one)(table.items[table.written++]);
    return had_more;
  }

  void write_type(TypeId id) { types_(Type(program_.types[id])); }
  void write_param(ParamId id) { params_(program_.params[id]); }

  void write_decl(DeclId id) {
    Decl& decl = program_.decls[id];
    if (!program_.is_own(decl.module)) return;
    if (!disclosure_.withholds(id)) return transfer(decls_, decl, context_.decl_sources[id]);
    const std::string name = fmt::format("private#{}", tables_.decls.number(id));
    Decl blank{
        .kind = decl.kind == DeclKind::Trait ? DeclKind::Trait : DeclKind::Class, .name = name, .module = decl.module};
    for (size_t i = 0; i < decl.type_params.size(); ++i) blank.type_params.push_back(program_.params.add({"T"}));
    if (decl.self_param) blank.self_param = program_.params.add({"Self"});
    check::DeclSource source;
    transfer(decls_, blank, source);
  }

  void write_function(FunctionId id) {
    Function& function = program_.functions[id];
    if (!program_.is_own(function.module)) return;
    Disclosure::Code code = function.is_abstract ? Disclosure::Code() : disclosure_.code_of(id);
    functions_(function, context_.recipes[id].preset_count, code.symbol);
    if (code.body == nullptr) return;
    standard_.scan(*code.body);
    bodies_(id, ir::GenericFunction(*code.body));
  }

  void write_global(GlobalId id) {
    Global global = program_.globals[id];
    if (!program_.is_own(global.module)) return;
    if (!disclosure_.stores_initializer(id)) global.initializer = {};
    const auto original = context_.undecorated.find(id);
    globals_(global, original == context_.undecorated.end() ? FunctionId() : original->second);
  }

  template <class T>
  void write_homes(Output& out, const Table<T>& table, const auto& arena,
                   std::vector<T> check::ImportedPackage::*imported) {
    out(table.items.size());
    for (const T id : table.items) {
      const Module& module = program_.modules[arena[id].module];
      out(module.standard ? Home::Standard : module.package.empty() ? Home::Own : Home::Package);
      if (module.standard) {
        out(standard_.of(id));
      } else if (!module.package.empty()) {
        const std::vector<T>& all = context_.packages.at(module.package).*imported;
        out(module.package, static_cast<uint32_t>(std::ranges::find(all, id) - all.begin()));
      }
    }
  }

  std::string directory() {
    Output out(tables_);
    out(kVersion, tables_.modules.items.size());
    for (const ModuleId module : tables_.modules.items) out(program_.modules[module].path);
    write_homes(out, tables_.decls, program_.decls, &check::ImportedPackage::decls);
    write_homes(out, tables_.functions, program_.functions, &check::ImportedPackage::functions);
    write_homes(out, tables_.globals, program_.globals, &check::ImportedPackage::globals);
    out(tables_.params.items.size(), tables_.types.items.size());
    return out.take();
  }

  /// Each file's path and the lengths of its lines, which is enough to turn a span into a position.
  std::string files(const std::string& root) {
    namespace fs = std::filesystem;
    Output out(tables_);
    out(tables_.files.items.size());
    for (const FileId id : tables_.files.items) {
      const SourceFile& file = context_.loader.sources()[id];
      std::vector<uint32_t> lengths{0};
      for (const char c : file.text) {
        ++lengths.back();
        if (c == '\n') lengths.push_back(0);
      }
      out(fs::absolute(file.path)
              .lexically_normal()
              .lexically_relative(fs::absolute(root).lexically_normal())
              .generic_string(),
          lengths);
    }
    return out.take();
  }

  check::Context& context_;
  Program& program_;
  Disclosure& disclosure_;
  Tables tables_;
  StandardPaths standard_;
  Output types_{tables_};
  Output params_{tables_};
  Output decls_{tables_};
  Output functions_{tables_};
  Output globals_{tables_};
  Output bodies_{tables_};
};

}  // namespace

modules::Archive write(check::Context& context, std::vector<Namespace> namespaces, std::vector<GlobalId> initialization,
                       Disclosure& disclosure, const std::string& root, Numbering& numbering) {
  Writer writer(context, disclosure, numbering);
  modules::Archive archive = writer.write(namespaces, initialization, root);
  numbering = writer.numbering();
  return archive;
}

}  // namespace incan::archive
