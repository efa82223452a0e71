#include "compiler/lower/tasks.hpp"

#include <algorithm>

#include "compiler/checked/handles.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expressions.hpp"
#include "compiler/lower/operands.hpp"
#include "incnsem/task_events.hpp"

namespace incan::lower {
namespace {

using incnsem::TaskEventKind;
using ir::Op;
using sem::ExprKind;
using sem::TypeKind;

ir::Operand packed(Span span) { return ir::int_constant(static_cast<int64_t>(uint64_t{span.start} << 32U | span.end)); }
ir::Operand number_of(TaskEventKind event) { return ir::int_constant(static_cast<int64_t>(event)); }

uint32_t helper(Declaration& declaration, std::string_view module, std::string_view name,
                std::vector<TypeId> type_arguments = {}) {
  return declaration.callee({declaration.library.function(module, name), std::move(type_arguments)});
}

TypeId option_of(Frame& frame, TypeId payload) { return frame.types().make(TypeKind::Option, {payload}); }

/// None while the task waits, and at last Some of its result.
ir::Operand make_step(Frame& frame, uint32_t variant, std::vector<ir::Operand> payload = {}) {
  frame.build.emit(Op::MakeVariant, ir::place_of(frame.task->step), std::move(payload), variant);
  return ir::read(frame.task->step);
}

ir::LocalId make_task(Frame& frame, const sem::Expr& call, std::vector<ir::Operand> arguments) {
  Declaration& declaration = frame.declaration;
  ir::LocalId future = call.kind == ExprKind::Call
                           ? frame.build.compute(Op::Call, call.type, std::move(arguments),
                                                 declaration.callee(declaration.source.callees[call.index]))
                           : frame.build.compute(Op::CallValue, call.type, std::move(arguments));
  frame.build.perform(Op::Call, {ir::lend(ir::place_of(future)), packed(call.span)},
                      helper(declaration, "core.tasks", "announce", {frame.types().argument(call.type)}));
  return future;
}

/// An Awaitable in a local of its own.
struct Awaited {
  ir::LocalId local;
  TypeId result;
};

/// The statements of one `await` or `race for`.
class Suspension {
 public:
  Suspension(Frame& frame, const sem::Expr& expr) : frame_(frame), build_(frame.build), expr_(expr) {}

  /// Gives the place of the result.
  ir::Place await(Awaited awaited) {
    begin(TaskEventKind::AwaitSuspended, {awaited});
    ir::LocalId outcome;
    build_.loop([&](uint32_t label) {
      outcome = poll(awaited, [&](ir::LocalId) { build_.break_out(label); });
      suspend();
    });
    report_own(TaskEventKind::AwaitResumed);
    return ir::payload_of(ir::place_of(outcome), incnsem::kSomeVariant);
  }

  ir::LocalId race(const std::vector<Awaited>& arms) {
    begin(TaskEventKind::RaceSuspended, arms);
    ir::LocalId outcomes = build_.local(expr_.type);
    Declaration& declaration = frame_.declaration;
    TypeId timer = frame_.types().nominal(declaration.library.decl("core.timers", "Timer"));
    build_.loop([&](uint32_t label) {
      ir::LocalId timers = build_.compute(Op::Call, timer, {}, helper(declaration, "core.scheduler", "earliest_timer"));
      for (const Awaited& arm : arms) {
        poll(arm, [&](ir::LocalId outcome) {
          build_.perform(Op::Call, {ir::read(timers)}, helper(declaration, "core.scheduler", "forget_timers_since"));
          build_.emit(Op::MakeRecord, ir::place_of(outcomes), decide(arms, arm, outcome));
          build_.break_out(label);
        });
      }
      suspend();
    });
    report_own(TaskEventKind::RaceResumed);
    return outcomes;
  }

 private:
  uint32_t method(Awaited awaited, std::string_view name) {
    Declaration& declaration = frame_.declaration;
    const sem::Program& program = declaration.program;
    const auto& methods = program.decls[declaration.library.decl("core.tasks", "Awaitable")].methods;
    auto found = std::ranges::find(methods, name, [&](sem::FunctionId id) { return program.functions[id].name; });
    return declaration.callee({*found, {build_.body()[awaited.local].type, awaited.result}});
  }

  void report_own(TaskEventKind event) {
    build_.perform(incnsem::Intrinsic::TaskEvent,
                   {ir::read(frame_.task->number), number_of(event), packed(expr_.span)});
  }

  void report(Awaited awaited, TaskEventKind event) {
    build_.perform(Op::Call, {ir::read(awaited.local), number_of(event)}, method(awaited, "__report__"));
  }

  void begin(TaskEventKind event, const std::vector<Awaited>& all) {
    build_.span = expr_.span;
    report_own(event);
    for (const Awaited& awaited : all) {
      build_.perform(Op::Call, {ir::lend(ir::place_of(awaited.local)), packed(expr_.span)},
                     method(awaited, "__observe_at__"));
    }
  }

  /// Gives the Option that polling gave, and calls `ready` with it for the branch in which it is `Some`.
  template <class Ready>
  ir::LocalId poll(Awaited awaited, Ready&& ready) {
    ir::LocalId outcome = build_.compute(Op::Call, option_of(frame_, awaited.result),
                                         {ir::lend(ir::place_of(awaited.local))}, method(awaited, "__poll__"));
    build_.switch_on(ir::read(outcome), 2, [&](uint32_t variant) {
      if (variant == incnsem::kSomeVariant) ready(outcome);
    });
    return outcome;
  }

  /// Reports the winner and the losers, and gives an Option for each.
  std::vector<ir::Operand> decide(const std::vector<Awaited>& arms, Awaited winner, ir::LocalId outcome) {
    report(winner, TaskEventKind::RaceWinner);
    std::vector<ir::Operand> outcomes;
    for (const Awaited& arm : arms) {
      if (arm.local == winner.local) {
        outcomes.push_back(ir::read(outcome));
        continue;
      }
      report(arm, TaskEventKind::Cancelled);
      outcomes.push_back(ir::read(none(option_of(frame_, arm.result))));
    }
    return outcomes;
  }

  void suspend() {
    build_.perform(Op::Call, {evaluate(frame_, expr_.operands.back())},
                   helper(frame_.declaration, "core.scheduler", "note_wait"));
    build_.perform(Op::Yield, {make_step(frame_, incnsem::kNoneVariant)});
  }

  ir::LocalId none(TypeId option) { return build_.compute(Op::MakeVariant, option, {}, incnsem::kNoneVariant); }

  Frame& frame_;
  ir::Builder& build_;
  const sem::Expr& expr_;
};

/// A place is lent for one call, and a task outlives the call that makes it. So the task takes the values of its `mut`
/// arguments, and gives them back with its result.
ir::Place await_and_store_back(Frame& frame, const sem::Expr& await, const sem::Expr& call) {
  frame.build.span = call.span;
  std::vector<ir::Operand> arguments = evaluate_operands(frame, call);
  ir::LocalId future = make_task(frame, call, arguments);
  std::vector<ir::Place> lent;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!ir::is_lent(arguments[i])) continue;
    lent.push_back(std::get<ir::Read>(arguments[i]).place);
    if (lent.back().is_local()) continue;  // It is dead until it is stored back.
    frame.build.perform(Op::Call, {arguments[i]},
                        helper(frame.declaration, "core.tasks", "vacate", {frame[call.operands[i]].type}));
  }
  ir::Place results = Suspension(frame, await).await({future, frame.types().argument(call.type)});
  for (uint32_t i = 0; i < lent.size(); ++i) frame.build.assign(lent[i], ir::read(ir::field_of(results, i + 1)));
  return ir::field_of(results, 0);
}

ir::Body lower_steps(Declaration& declaration, const sem::Function& function) {
  sem::Types& types = declaration.program.types;
  const sem::Body& source = declaration.source;
  TypeId step = types.make(TypeKind::Option, {types.argument(function.result)});
  ir::Body body{.name = std::string(function.name),
                .span = function.span,
                .kind = ir::BodyKind::Generator,
                .hidden = declaration.program.modules[function.module].standard,
                .result = types.make(TypeKind::Generator, {step})};
  Frame frame(declaration, body);
  Frame::Task task{.result = function.awaited};
  for (size_t i = 0; i < source.parameters.size(); ++i) {
    ir::LocalId parameter = frame.add_parameter(source.parameters[i], ir::Passing::Owned);
    if (function.parameters[i].marked)
      task.handed_back.push_back(parameter);
    else
      frame.keep_until_scope_ends(parameter);
  }
  task.number = frame.build.parameter(sem::kInt);
  task.step = frame.build.local(step);
  frame.task = std::move(task);
  bool is_result = frame[source.root].type != sem::kUnit && function.awaited != sem::kUnit;
  lower_into(frame, source.root, is_result ? Destination::caller() : Destination());
  frame.finish();
  return body;
}

}  // namespace

ir::Body lower_async_function(Declaration& declaration, const sem::Function& function) {
  ir::Body steps = lower_steps(declaration, function);
  ir::Body body{.name = steps.name, .span = steps.span, .hidden = true, .result = function.result};
  ir::Builder build(body);
  std::vector<ir::Operand> arguments;
  for (const sem::Parameter& parameter : function.parameters) {
    ir::Passing passing = parameter.marked ? ir::Passing::Lent : ir::Passing::Owned;
    arguments.push_back(ir::read(build.parameter(parameter.type, std::string(parameter.name), passing)));
  }
  ir::LocalId number = build.compute(Op::Call, sem::kInt, {}, helper(declaration, "core.tasks", "next_task_number"));
  arguments.push_back(ir::read(number));
  TypeId generator_type = steps.result;
  ir::LocalId generator =
      build.compute(Op::Call, generator_type, std::move(arguments), declaration.callee(std::move(steps)));
  build.return_value(ir::read(
      build.compute(Op::MakeRecord, body.result, {ir::read(number), ir::int_constant(0), ir::read(generator)})));
  return body;
}

ir::Operand final_step(Frame& frame, ir::Operand value) {
  TypeId step = frame.types().argument(frame.build.body().result);
  if (!frame.task->handed_back.empty()) {
    std::vector<ir::Operand> parts{std::move(value)};
    for (ir::LocalId parameter : frame.task->handed_back) parts.push_back(ir::read(parameter));
    value = ir::read(frame.build.compute(Op::MakeRecord, frame.types().argument(step), std::move(parts)));
  }
  return make_step(frame, incnsem::kSomeVariant, {std::move(value)});
}

bool makes_task(const Frame& frame, const sem::Expr& call) {
  const Declaration& declaration = frame.declaration;
  if (call.kind == ExprKind::CallValue) return sem::is_future(declaration.program, call.type);
  return call.kind == ExprKind::Call &&
         declaration.program.functions[declaration.source.callees[call.index].function].awaited;
}

void lower_task_call(Frame& frame, const sem::Expr& call, Destination destination) {
  frame.deliver(destination, ir::read(make_task(frame, call, evaluate_operands(frame, call))));
}

void lower_await(Frame& frame, const sem::Expr& await, Destination destination) {
  sem::ExprId operand = await.operands[0];
  ir::Place result = sem::lends_to_task(frame.declaration.program, frame.declaration.source, frame[operand])
                         ? await_and_store_back(frame, await, frame[operand])
                         : Suspension(frame, await).await({evaluate_into_temporary(frame, operand), await.type});
  frame.deliver(destination, ir::read(std::move(result)));
}

void lower_race(Frame& frame, const sem::Expr& race, Destination destination) {
  std::vector<Awaited> arms;
  for (size_t i = 0; i + 1 < race.operands.size(); ++i) {
    TypeId result = frame.types().argument(frame.types().argument(race.type, i));
    arms.push_back({evaluate_into_temporary(frame, race.operands[i]), result});
  }
  frame.deliver(destination, ir::read(Suspension(frame, race).race(arms)));
}

}  // namespace incan::lower
