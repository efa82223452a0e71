#include <algorithm>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

using ir::Op;

constexpr size_t kMostFields = 8;
/// How much more often a statement is taken to run for each loop around it.
constexpr double kLoopWeight = 8;

class Splitter {
 public:
  Splitter(const ir::Program& program, ir::Body& body) : program_(program), body_(body), records_(body.locals.size()) {}

  bool run() {
    weigh(body_.statements, 1);
    bool any = false;
    for (size_t i = body_.parameter_count; i < records_.size(); ++i) {
      if (records_[i].gain <= 0 || records_[i].must_stay_whole) continue;
      ir::Local whole = body_.locals[i];
      const incnsem::Fields& fields = program_.types.variants(whole.type)[0];
      if (fields.size() > kMostFields) continue;
      for (ir::TypeId field : fields) records_[i].fields.push_back(add_local(body_, field, whole.name));
      any |= !fields.empty();
    }
    if (any) rewrite(body_.statements);
    return any;
  }

 private:
  struct Record {
    double gain = 0;  ///< How often it is built, less how often it is needed or copied whole.
    bool must_stay_whole = false;
    std::vector<ir::LocalId> fields;
  };

  void weigh(const ir::Block& block, double weight) {
    for (const ir::Statement& statement : block) {
      for (const ir::Operand& operand : statement.operands) {
        ir::LocalId whole = ir::local_of(operand);
        if (!whole) continue;
        records_[whole.index].gain -= weight;
        records_[whole.index].must_stay_whole |= ir::is_lent(operand);
      }
      if (ir::LocalId target = defined_by(statement)) {
        records_[target.index].gain += statement.op == Op::MakeRecord ? weight : -weight;
        records_[target.index].must_stay_whole |= !statement.blocks.empty();
      }
      for (const ir::Block& nested : statement.blocks)
        weigh(nested, ir::is_loop(statement.op) ? weight * kLoopWeight : weight);
    }
  }

  bool is_split(ir::LocalId local) const {
    return local.index < records_.size() && !records_[local.index].fields.empty();
  }

  void rewrite(ir::Block& block) {
    for (ir::Statement& statement : std::exchange(block, {})) {
      for (ir::Block& nested : statement.blocks) rewrite(nested);
      ir::for_each_read(statement, [&](ir::Read& read) {
        if (read.place.is_local() && is_split(read.place.local))
          read.place.local = rebuild(read.place.local, statement, block);
      });
      ir::for_each_place(statement, [&](ir::Place& place) {
        if (!is_split(place.local) || place.path.empty()) return;
        place.local = records_[place.local.index].fields[place.path[0].index];
        place.path.erase(place.path.begin());
      });
      if (is_split(defined_by(statement)))
        define_fields(std::move(statement), block);
      else
        block.push_back(std::move(statement));
    }
  }

  ir::LocalId rebuild(ir::LocalId split, const ir::Statement& user, ir::Block& block) {
    ir::Statement record = make(user, Op::MakeRecord);
    record.target = ir::place_of(add_local(body_, body_[split].type));
    for (ir::LocalId field : records_[split.index].fields) record.operands.push_back(ir::read(field, user.span));
    block.push_back(std::move(record));
    return block.back().target->local;
  }

  void define_fields(ir::Statement statement, ir::Block& block) {
    ir::LocalId split = statement.target->local;
    const std::vector<ir::LocalId>& fields = records_[split.index].fields;
    std::vector<ir::Operand> values;
    if (statement.op == Op::MakeRecord) {
      // The new fields may be made from the old, so all are read before any is written.
      for (size_t i = 0; i < fields.size(); ++i) {
        block.push_back(
            make_copy(statement, add_local(body_, body_[fields[i]].type), std::move(statement.operands[i])));
        values.push_back(ir::read(*block.back().target, statement.span));
      }
    } else {
      statement.target = ir::place_of(add_local(body_, body_[split].type));
      for (size_t i = 0; i < fields.size(); ++i)
        values.push_back(ir::read(ir::field_of(*statement.target, i), statement.span));
      block.push_back(statement);
    }
    for (size_t i = 0; i < fields.size(); ++i) block.push_back(make_copy(statement, fields[i], std::move(values[i])));
  }

  const ir::Program& program_;
  ir::Body& body_;
  std::vector<Record> records_;
};

}  // namespace

bool split_records(const ir::Program& program, ir::Body& body) { return Splitter(program, body).run(); }

}  // namespace incan::optimize
