#include "compiler/check/limits.hpp"

#include <fmt/core.h>

namespace incan::check {
namespace {

constexpr size_t kMostDeclarations = 500'000;
constexpr size_t kMostMembers = 10'000;
constexpr size_t kDeepestCheck = 100'000;
constexpr size_t kMostErrors = 1000;

}  // namespace

void count_declaration(Context& context, Span span) {
  if (++context.declaration_count > kMostDeclarations) {
    throw LimitExceeded(fmt::format("the program has more than {} declarations", kMostDeclarations),
                        "split it into packages", span);
  }
}

void limit_members(size_t count, std::string_view what, Span span) {
  if (count > kMostMembers) {
    throw LimitExceeded(fmt::format("this declaration has more than {} {}", kMostMembers, what), "split it up", span);
  }
}

Level::Level(Context& context, Span span) : context_(context) {
  if (context.depth == kDeepestCheck) {
    throw LimitExceeded(
        fmt::format("the code and the declarations that it needs go more than {} levels deep", kDeepestCheck),
        "shorten the chain that leads here", span);
  }
  if (context.open_trials == 0 && context.diagnostics.error_count() >= kMostErrors) {
    throw LimitExceeded(fmt::format("checking stopped here, after {} errors", kMostErrors), {}, span);
  }
  ++context.depth;
}

}  // namespace incan::check
