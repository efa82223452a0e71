#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "receipts/support/span.hpp"

namespace incan {

/// A kind of diagnostic. The catalog gives each its public code, phase and explanation.
enum class Code : uint8_t {
  Lexical,               ///< P0001, from the lexer
  Syntax,                ///< P0001
  Type,                  ///< T0001
  Unreachable,           ///< T0101, a warning
  ImmutableSelf,         ///< T0102
  NoDisplay,             ///< T0103
  MissingTypeArguments,  ///< T0104
  GenericOperator,       ///< T0109
  ReferenceReceiver,     ///< T0110
  ReservedName,          ///< T0111
  FieldNotClonable,      ///< T0113
  KeyNotHashable,        ///< T0114
  NotATask,              ///< T0115
  MethodDecoratorChain,  ///< T0116
  MarkedArgument,        ///< T0117
  UncopyableLookup,      ///< T0118
  HandlesReused,         ///< T0119
  RenamedFromLiveField,  ///< T0130
  RenamedFromRepeated,   ///< T0131
  Import,                ///< I0001
  InactiveFeature,       ///< I0103
  Tooling,               ///< C0001
  Unsupported,           ///< R988-UNSUPPORTED: valid Incan that this toolchain does not run
};

struct RelatedSpan {
  Span span;
  std::string label;
};

struct Diagnostic {
  Code code = Code::Type;
  Span span;
  std::string message;
  std::vector<std::string> notes;
  std::vector<std::string> hints;
  std::string expected;  ///< With `actual`, the two sides of a mismatch; empty otherwise.
  std::string actual;
  std::vector<RelatedSpan> related;

  /// These three ignore empty text.
  Diagnostic& note(std::string text);
  Diagnostic& hint(std::string text);
  Diagnostic& relate(Span other, std::string label);
  bool is_error() const { return code != Code::Unreachable; }
};

class Diagnostics {
 public:
  /// The reference is valid until the next report.
  Diagnostic& report(Code code, Span span, std::string message);
  size_t error_count() const { return error_count_; }
  size_t size() const { return all_.size(); }
  /// Forgets all but the first `count`, for a stage that tried a reading and gave it up.
  void truncate(size_t count);
  /// In source order, with one diagnostic per code and span.
  std::vector<Diagnostic> sorted() const;

 private:
  std::vector<Diagnostic> all_;
  size_t error_count_ = 0;
};

/// "did you mean `x`?" for the candidate nearest to a misspelt name; empty if none is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace incan
