#include "compiler/mono/monomorphize.hpp"

#include "compiler/ir/walk.hpp"
#include "compiler/mono/worklist.hpp"

namespace incan::mono {
namespace {

/// Puts the statics that the checker did not order, which are the consts, before the others: each after those it reads.
class InitializationOrder {
 public:
  InitializationOrder(const ir::Program& program, const std::vector<ir::StaticId>& declared)
      : program_(program), placed_(program.statics.size()), searched_(program.functions.size()) {
    for (const ir::StaticId id : declared) placed_[id.index] = true;
    for (size_t index = 0; index < placed_.size(); ++index) place(ir::StaticId(index));
    order_.insert(order_.end(), declared.begin(), declared.end());
  }

  std::vector<ir::StaticId> take() { return std::move(order_); }

 private:
  void place(ir::StaticId id) {
    if (placed_[id.index]) return;
    placed_[id.index] = true;
    search(program_.statics[id].initializer);
    order_.push_back(id);
  }

  void search(ir::FunctionId function) {
    if (searched_[function.index]) return;
    searched_[function.index] = true;
    ir::for_each_statement(program_.functions[function].body.statements, [&](const ir::Statement& statement) {
      if (ir::names_function(statement.op)) search(ir::FunctionId(statement.index));
      ir::for_each_place(statement, [&](const ir::Place& read) {
        if (read.global) place(read.global);
      });
    });
  }

  const ir::Program& program_;
  std::vector<bool> placed_;
  std::vector<bool> searched_;
  std::vector<ir::StaticId> order_;
};

ir::Entry request_entry(sem::Library& library, Worklist& worklist) {
  sem::Program& program = library.program();
  if (!program.main || !program.functions[program.main].type_params.empty()) return {};
  const sem::Function& main = program.functions[program.main];
  const Origin origin = Origin::at(main.span);
  const TypeId result = worklist.types().revealed(main.result);
  ir::Entry entry{.main = worklist.request({program.main}, origin), .result_type = program.display(result)};
  entry.describe = worklist.request({library.function("core.operations", "describe"), {result}}, origin);
  if (program.types.kind(result) == sem::TypeKind::Result) {
    entry.describe_error =
        worklist.request({library.function("core.result", "error_text"), program.types[result].arguments}, origin);
  }
  return entry;
}

ir::Program reached_program(sem::Library& library, Worklist& worklist) {
  std::vector<ir::StaticId> declared;
  for (const sem::GlobalId global : library.program().initialization) declared.push_back(worklist.request(global));
  ir::Entry entry = request_entry(library, worklist);
  worklist.drain();
  ir::Program reached = worklist.take_program();
  reached.entry = std::move(entry);
  reached.initialization = std::move(declared);
  return reached;
}

void check_unreached(sem::Program& program, Worklist& worklist) {
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const sem::Function& function = program.functions[sem::FunctionId(index)];
    if (!program.modules[function.module].standard && function.type_params.empty() && !function.is_abstract) {
      worklist.request({sem::FunctionId(index)}, Origin::at(function.span));
    }
  }
  worklist.drain();
}

}  // namespace

std::optional<ir::Program> monomorphize(sem::Library& library, Diagnostics& diagnostics) {
  if (diagnostics.error_count() > 0) return std::nullopt;
  Worklist worklist(library, diagnostics);
  try {
    ir::Program reached = reached_program(library, worklist);
    check_unreached(library.program(), worklist);
    if (diagnostics.error_count() > 0) return std::nullopt;
    reached.initialization = InitializationOrder(reached, reached.initialization).take();
    return reached;
  } catch (const LimitExceeded& limit) {
    worklist.report(Code::Type, limit.what(),
                    "check for a generic function or type that uses itself with a larger type");
  } catch (const BrokenLibrary&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace incan::mono
