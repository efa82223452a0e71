#include <algorithm>
#include <map>

#include "incnsem/package/references.hpp"
#include "incnsem/package/semantic_file.hpp"
#include "incnsem/parts.hpp"

namespace incan::incnsem {
namespace {

/// Applies `map` to every type that the module's constants, statics and functions mention.
template <class Map>
void map_types(Module& module, Map map) {
  for (Constant& constant : module.constants) constant.type = map(constant.type);
  for (Static& global : module.statics) global.type = map(global.type);
  for (Function& function : module.functions) {
    map_references(function, [&](auto id) {
      if constexpr (std::same_as<decltype(id), TypeId>) id = map(id);
      return id;
    });
  }
}

/// The compiler's table also has types that no published code mentions, and their names may be private.
void remove_unused_types(Module& module) {
  const TypeTable all = std::exchange(module.types, {});
  std::vector<bool> used(all.size());
  std::vector<TypeId> pending;
  map_types(module, [&](TypeId id) { return pending.emplace_back(id); });
  while (!pending.empty()) {
    const TypeId id = pending.back();
    pending.pop_back();
    if (used[id.index]) continue;
    used[id.index] = true;
    pending.insert(pending.end(), all[id].arguments.begin(), all[id].arguments.end());
    for (const Fields& fields : all.variants(id)) pending.insert(pending.end(), fields.begin(), fields.end());
  }

  std::vector<TypeId> kept(all.size());
  const auto renumbered = [&](std::vector<TypeId> ids) {
    for (TypeId& id : ids) id = kept[id.index];
    return ids;
  };
  for (size_t i = 0; i < all.size(); ++i) {
    if (!used[i]) continue;
    Type type = all[TypeId(i)];
    type.arguments = renumbered(type.arguments);
    kept[i] = module.types.intern(type);
  }
  for (size_t i = 0; i < all.size(); ++i) {
    if (!used[i] || !is_nominal(all[TypeId(i)].kind)) continue;
    std::vector<Fields> variants;
    for (const Fields& fields : all.variants(TypeId(i))) variants.push_back(renumbered(fields));
    module.types.define(kept[i], std::move(variants));
  }
  map_types(module, [&](TypeId id) { return kept[id.index]; });
}

void remove_private_identities(Module& module) {
  std::vector<bool> exported(module.functions.size());
  for (const Export& offer : module.exports) exported[offer.entry.main.index] = true;
  for (size_t i = 0; i < exported.size(); ++i) {
    if (!exported[i] && !module.functions[i].is_imported()) module.functions[i].identity.clear();
  }
  for (Static& global : module.statics) {
    if (!global.exported && !global.is_imported() && !is_standard(global)) global.identity.clear();
  }
}

bool must_always_load(const Module& module, const Static& global) {
  if (!global.constant || global.is_imported() || is_standard(global)) return true;
  const Function& initializer = module.functions[global.initializer.index];
  return initializer.is_imported() ||
         std::any_of(initializer.code.begin(), initializer.code.end(), [](const Instruction& each) {
           return each.opcode >= Opcode::Call && each.opcode <= Opcode::Intrinsic;
         });
}

template <class IdType>
void write_identities(WireWriter& out, const std::map<std::string_view, IdType>& ids) {
  out.list(ids, [&](const auto& entry) {
    out.text(entry.first);
    out.id(entry.second);
  });
}

void write_index(WireWriter& out, const SemanticContents& contents) {
  const Module& module = contents.module;
  for (const std::string* text : {&contents.name, &contents.version, &contents.interface_digest}) out.text(*text);
  out.list(contents.declarations, [&](const IndexEntry& entry) {
    out.text(entry.identity);
    out.number(static_cast<unsigned>(entry.coverage));
    write_texts(out, entry.requirements);
  });
  write_texts(out, module.sources);
  write_entry(out, module.entry);

  std::vector<Export> callable;
  std::map<std::string_view, FunctionId> functions;
  for (const Export& offer : module.exports) {
    const Function& function = module.functions[offer.entry.main.index];
    if (!offer.names.empty()) callable.push_back(offer);
    if (!function.is_imported()) functions.emplace(function.identity, offer.entry.main);
  }
  std::map<std::string_view, StaticId> statics;
  for (size_t i = 0; i < module.statics.size(); ++i) {
    if (module.statics[i].exported && !module.statics[i].is_imported()) statics.emplace(module.statics[i].identity, i);
  }
  out.list(callable, [&](const Export& offer) { write_export(out, offer); });
  write_identities(out, functions);
  write_identities(out, statics);
  out.list(module.initialization, [&](StaticId id) {
    out.id(id);
    out.number(must_always_load(module, module.statics[id.index]));
  });
}

void write_facts(WireWriter& out, const BodyFacts& facts) {
  out.list(facts.reads, [&](const BodyFacts::Read& read) {
    out.number(read.start);
    out.number(read.end - read.start);
    out.number(read.ownership);
  });
  write_texts(out, facts.requirements);
}

}  // namespace

std::string write_semantic_file(SemanticContents contents) {
  Module& module = contents.module;
  remove_unused_types(module);
  remove_private_identities(module);

  WireWriter out;
  out.number(kRepresentationVersion);
  out.raw(kSemanticMagic);
  write_index(out, contents);

  std::string payload;
  const auto table = [&](size_t first, size_t end, const auto& write) {
    out.number(end - first);
    for (size_t i = first; i < end; ++i) {
      WireWriter fragment;
      write(fragment, i);
      const std::string bytes = std::move(fragment).take();
      out.number(bytes.size());
      payload += bytes;
    }
  };
  table(kBuiltInTypeCount, module.types.size(), [&](WireWriter& fragment, size_t i) {
    write_type(fragment, module.types[TypeId(i)]);
    if (is_nominal(module.types[TypeId(i)].kind)) write_variants(fragment, module.types.variants(TypeId(i)));
  });
  table(0, module.constants.size(),
        [&](WireWriter& fragment, size_t i) { write_constant(fragment, module.constants[i]); });
  table(0, module.statics.size(), [&](WireWriter& fragment, size_t i) { write_static(fragment, module.statics[i]); });
  table(0, module.functions.size(), [&](WireWriter& fragment, size_t i) {
    write_function(fragment, module.functions[i]);
    write_facts(fragment, contents.facts[i]);
  });
  out.number(contents.bodies.size());
  out.raw(payload);
  out.raw(contents.bodies);
  return std::move(out).take();
}

}  // namespace incan::incnsem
