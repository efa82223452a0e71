#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

// Selections and receipts are plain data: making and checking them needs no I/O and no backend.
namespace incan::receipts {

constexpr uint64_t kSchemaVersion = 2;
constexpr uint64_t kDiagnosticContractVersion = 2;

enum class Backend : uint8_t { Legacy, Replacement };
enum class Profile : uint8_t { Full, Partial };
enum class Reason : uint8_t { Default, ExplicitRequest };

/// An enumerator has one spelling in JSON and another in what is hashed.
struct Spelling {
  std::string_view json;
  std::string_view hashed;
};

template <class Enum>
constexpr std::array<Spelling, 2> kSpellings{};
template <>
inline constexpr std::array<Spelling, 2> kSpellings<Backend>{{{"legacy", "Legacy"}, {"replacement", "Replacement"}}};
template <>
inline constexpr std::array<Spelling, 2> kSpellings<Profile>{{{"full", "Full"}, {"partial", "Partial"}}};
template <>
inline constexpr std::array<Spelling, 2> kSpellings<Reason>{
    {{"default", "Default"}, {"explicit_request", "ExplicitRequest"}}};

template <class Enum>
constexpr const Spelling& spelling(Enum value) {
  return kSpellings<Enum>[static_cast<size_t>(value)];
}

/// Which backend a build will use. It is fixed before anything runs.
struct Selection {
  uint64_t schema_version = kSchemaVersion;
  std::string identity;
  Backend backend = Backend::Legacy;
  uint64_t implementation_revision = 1;
  Profile profile = Profile::Partial;
  std::string source_identity;
  Reason reason = Reason::Default;
  /// The backend that may stand in; none is the policy `refuse`. Only other toolchains write one.
  std::optional<Backend> allowed_fallback;
  bool shadow_requested = false;
};

struct ShadowNotRequested {};
struct ShadowUnavailable {
  std::string reason;
};
/// Both routes ran.
struct ShadowCompared {
  bool matched = false;
  std::string profile_kind;
  std::string profile_identity;
  std::string finding;  ///< What both did, or how they differ.

  constexpr Spelling verdict() const {
    return matched ? Spelling{"matched", "Matched"} : Spelling{"diverged", "Diverged"};
  }
  constexpr std::string_view finding_name() const { return matched ? "observable" : "detail"; }
};
using ShadowOutcome = std::variant<ShadowNotRequested, ShadowUnavailable, ShadowCompared>;

struct Fallback {
  Backend from = Backend::Replacement;
  Backend to = Backend::Legacy;
  bool operator==(const Fallback&) const = default;
};

/// The analysis that a replacement build lowered.
struct SemanticModule {
  std::string module_id;
  std::string module_path;
  std::string source_identity;
  std::string snapshot_identity;
};

/// What a finished build did.
struct Receipt {
  uint64_t schema_version = kSchemaVersion;
  std::string identity;
  std::string compiler_version;
  Selection selection;
  Backend executed_backend = Backend::Legacy;
  ShadowOutcome shadow;
  std::optional<Fallback> fallback;  ///< None is `not_needed`.
  uint64_t diagnostic_contract_version = kDiagnosticContractVersion;
  std::string output_identity;
  std::optional<SemanticModule> semantic_module;
};

/// Says what is wrong with a receipt.
class InvalidReceipt : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The identity that the other fields call for.
std::string compute_identity(const Selection& selection);
std::string compute_identity(const Receipt& receipt);

/// The selection, with its identity filled in.
Selection identified(Selection selection);
/// A finished receipt for what the selected backend did.
Receipt issue_receipt(std::string_view compiler_version, const Selection& selection, ShadowOutcome shadow,
                      std::string output_identity, std::optional<SemanticModule> semantic_module = {});

/// Throws InvalidReceipt unless `version` is the one that we read. `subject` is "receipt" or "selection".
void verify_schema(std::string_view subject, uint64_t version);
/// Checks both schemas, both identities, and that no backend stood in unannounced. Throws InvalidReceipt.
void verify(const Receipt& receipt);

}  // namespace incan::receipts
