#include "incnsem/package/semantic_file.hpp"

#include "incnsem/encoding.hpp"
#include "incnsem/parts.hpp"

namespace incan::incnsem {
namespace {

template <class IdType>
void read_identities(WireReader& in, std::unordered_map<std::string, IdType>& ids) {
  const size_t count = in.count();
  ids.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    std::string identity = in.text();
    if (!ids.emplace(std::move(identity), in.id<IdType>()).second) in.refuse("an identity is exported twice");
  }
}

SemanticIndex read_index(WireReader& in) {
  SemanticIndex index{in.text(), in.text(), in.text()};
  in.list(index.declarations, [&] {
    return IndexEntry{in.text(), in.choice(Coverage::RequiredDeclarationUnavailable), read_texts(in)};
  });
  index.sources = read_texts(in);
  index.entry = read_entry(in);
  in.list(index.exports, [&] { return read_export(in); });
  read_identities(in, index.functions);
  read_identities(in, index.statics);
  in.list(index.initialization, [&] { return SemanticIndex::Initialization{in.id<StaticId>(), in.flag()}; });
  return index;
}

}  // namespace

std::optional<uint32_t> leading_version(std::string_view bytes) {
  try {
    return WireReader(bytes).number();
  } catch (const DecodeError&) {
    return std::nullopt;
  }
}

SemanticFile::SemanticFile(std::string bytes) : bytes_(std::move(bytes)) {
  WireReader in(bytes_);
  if (in.number() != kRepresentationVersion || in.take(kSemanticMagic.size()) != kSemanticMagic) {
    in.refuse("it is not a semantic file of this version");
  }
  index_ = read_index(in);
  size_t end = 0;
  for (std::vector<size_t>& offsets : offsets_) {
    offsets.push_back(end);
    in.list(offsets, [&] { return end += in.number(); });
  }
  end += in.number();
  payload_ = in.offset();
  if (bytes_.size() - payload_ != end) in.refuse("the fragments do not fill the file");
}

std::string_view SemanticFile::fragment(Table table, size_t number) const {
  const std::vector<size_t>& offsets = offsets_[static_cast<size_t>(table)];
  return std::string_view(bytes_).substr(payload_ + offsets[number], offsets[number + 1] - offsets[number]);
}

}  // namespace incan::incnsem
