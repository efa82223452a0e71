#include "vm/interpreter/dispatch.hpp"

// Generates a handler for each pair of common steps. They are found by switches, since a table of their addresses
// would have to be relocated at every start.
namespace incan::vm {

#if INCAN_VM_THREADED
namespace {

constexpr bool pairs(const StepInfo& first, const StepInfo& second) {
  return (first.pairing & StepInfo::First) != 0 && (second.pairing & StepInfo::Second) != 0 &&
         (first.domain == second.domain || first.domain == StepInfo::Any || second.domain == StepInfo::Any);
}

template <Step kFirst, Step kSecond, Forward kForward>
constexpr Handler forwarding() {
  constexpr char kOperand = 'a' + static_cast<int>(kForward) - static_cast<int>(Forward::A);
  if constexpr (info_of(kFirst).result == StepInfo::Writes &&
                info_of(kSecond).forwards.find(kOperand) != std::string_view::npos) {
    return pair_handler<kFirst, kSecond, kForward>;
  }
  return nullptr;
}

template <Step kFirst, Step kSecond>
[[gnu::always_inline]] inline Handler select(Forward forward) {
  if constexpr (pairs(info_of(kFirst), info_of(kSecond))) {
    switch (forward) {
      case Forward::None: return pair_handler<kFirst, kSecond, Forward::None>;
      case Forward::A: return forwarding<kFirst, kSecond, Forward::A>();
      case Forward::B: return forwarding<kFirst, kSecond, Forward::B>();
      case Forward::C: return forwarding<kFirst, kSecond, Forward::C>();
    }
  }
  return nullptr;
}

template <Step kFirst>
Handler select_second(Step second, Forward forward) {
  if constexpr ((info_of(kFirst).pairing & StepInfo::First) != 0) {
    switch (second) {
#define INCAN_CASE(name, domain, forwards, result, pairing) \
  case Step::name: return select<kFirst, Step::name>(forward);
      INCAN_STEPS(INCAN_CASE)
#undef INCAN_CASE
    }
  }
  return nullptr;
}

}  // namespace

Handler handler_of_pair(Step first, Step second, Forward forward) {
  switch (first) {
#define INCAN_CASE(name, domain, forwards, result, pairing) \
  case Step::name: return select_second<Step::name>(second, forward);
    INCAN_STEPS(INCAN_CASE)
#undef INCAN_CASE
  }
  return nullptr;
}
#else
// Pairs only save dispatches, which a build without tail calls is not worth the compile time for.
Handler handler_of_pair(Step, Step, Forward) { return nullptr; }
#endif

}  // namespace incan::vm
