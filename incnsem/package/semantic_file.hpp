#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "incnsem/bytecode.hpp"

// The `.incnsem` file: an index, then one fragment for each type, constant, static and function, each of which can be
// decoded alone. docs/package-format.md gives the layout.
namespace incan::incnsem {

constexpr uint32_t kRepresentationVersion = 1001;
constexpr std::string_view kSemanticMagic = "incnsem\n";

/// Whether consumers can run a public declaration.
enum class Coverage : uint8_t {
  Covered,      ///< It is among the exports, or is generic and among the published bodies.
  TypeContext,  ///< A type, a trait, a type alias or a trait's abstract method: there is nothing to run.
  PrivateDependency,
  RequiredDeclarationUnavailable,  ///< It needs another public declaration that is not covered.
};

constexpr bool is_uncovered(Coverage coverage) { return coverage >= Coverage::PrivateDependency; }

/// As reports spell it.
constexpr std::string_view name_of(Coverage coverage) {
  constexpr std::string_view kNames[] = {"covered", "type_context", "private_dependency",
                                         "required_declaration_unavailable"};
  return kNames[static_cast<size_t>(coverage)];
}

/// A public declaration.
struct IndexEntry {
  std::string identity;
  Coverage coverage = Coverage::Covered;
  std::vector<std::string> requirements;  ///< The public declarations that it uses directly.
};

/// What the evidence of a run says about a function, worked out before the optimiser changed it.
struct BodyFacts {
  static constexpr std::string_view kOwnershipNames[] = {"copy", "move", "clone", "borrow", "mut_borrow"};
  struct Read {
    uint32_t start = 0;
    uint32_t end = 0;
    uint8_t ownership = 0;  ///< Into `kOwnershipNames`.
    auto operator<=>(const Read&) const = default;
  };
  std::vector<Read> reads;
  std::vector<std::string> requirements;
};

/// What a bake puts in the file.
struct SemanticContents {
  std::string name;
  std::string version;
  std::string interface_digest;
  std::vector<IndexEntry> declarations;
  Module module;                 ///< Verified, with imports allowed. Its source paths are relative.
  std::vector<BodyFacts> facts;  ///< One for each function.
  std::string bodies;            ///< Only the compiler reads these.
};

/// Leaves out unused types, and the identity of whatever is neither imported nor exported.
std::string write_semantic_file(SemanticContents contents);

/// The number that any such file starts with, whoever wrote it.
std::optional<uint32_t> leading_version(std::string_view bytes);

/// Standard-library statics are one cell in a whole program, however many packages carry them.
inline bool is_standard(const Static& global) { return global.identity.starts_with("std::"); }

enum class Table : uint8_t { Types, Constants, Statics, Functions };
constexpr size_t kTableCount = 4;

struct SemanticIndex {
  struct Initialization {
    StaticId global;
    bool always = false;  ///< Otherwise its initialiser can have no effect, and it is loaded only if used.
  };

  std::string name;
  std::string version;
  std::string interface_digest;
  std::vector<IndexEntry> declarations;
  std::vector<std::string> sources;
  Entry entry;
  std::vector<Export> exports;
  std::unordered_map<std::string, FunctionId> functions;  ///< Those exported, by identity.
  std::unordered_map<std::string, StaticId> statics;
  std::vector<Initialization> initialization;
};

class SemanticFile {
 public:
  /// Reads the index, and no fragment. Throws DecodeError.
  explicit SemanticFile(std::string bytes);

  const SemanticIndex& index() const { return index_; }
  const std::string& bytes() const { return bytes_; }
  size_t count(Table table) const { return offsets_[static_cast<size_t>(table)].size() - 1; }
  /// `number` is below `count(table)`. The types start after the built-in ones.
  std::string_view fragment(Table table, size_t number) const;
  std::string_view bodies() const { return std::string_view(bytes_).substr(payload_ + offsets_.back().back()); }

 private:
  std::string bytes_;
  SemanticIndex index_;
  size_t payload_ = 0;
  std::array<std::vector<size_t>, kTableCount> offsets_;  ///< From `payload_`, with the end of the last fragment.
};

}  // namespace incan::incnsem
