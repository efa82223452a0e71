#pragma once

#include "incnsem/bytecode.hpp"
#include "incnsem/wire.hpp"

// The parts of a module as bytes, which a whole encoded module and a package's fragments share. Ids go as they are:
// a reader checks only the spelling, and leaves their meaning to the linker and the verifier.
namespace incan::incnsem {

/// Every type table starts with the scalars, so they are never written.
constexpr size_t kBuiltInTypeCount = TypeTable::scalar(TypeKind::Str).index + 1;

template <class Tag>
void write_ids(WireWriter& out, const std::vector<Id<Tag>>& ids) {
  out.list(ids, [&](Id<Tag> id) { out.id(id); });
}

template <class IdType>
std::vector<IdType> read_ids(WireReader& in) {
  std::vector<IdType> ids;
  in.list(ids, [&] { return in.id<IdType>(); });
  return ids;
}

void write_texts(WireWriter& out, const std::vector<std::string>& texts);
void write_type(WireWriter& out, const Type& type);
void write_variants(WireWriter& out, const std::vector<Fields>& variants);
void write_constant(WireWriter& out, const Constant& constant);
void write_function(WireWriter& out, const Function& function);
void write_static(WireWriter& out, const Static& global);
void write_entry(WireWriter& out, const Entry& entry);
void write_export(WireWriter& out, const Export& offer);

std::vector<std::string> read_texts(WireReader& in);
Type read_type(WireReader& in);
std::vector<Fields> read_variants(WireReader& in);
Constant read_constant(WireReader& in);
Function read_function(WireReader& in);
Static read_static(WireReader& in);
Entry read_entry(WireReader& in);
Export read_export(WireReader& in);

}  // namespace incan::incnsem
