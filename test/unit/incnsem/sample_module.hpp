#pragma once

#include "incnsem/bytecode.hpp"

// Shorthand for writing bytecode by hand.
namespace incan::incnsem::testing {

constexpr TypeId kUnit = TypeTable::scalar(TypeKind::Unit);
constexpr TypeId kBool = TypeTable::scalar(TypeKind::Bool);
constexpr TypeId kInt = TypeTable::scalar(TypeKind::I64);
constexpr TypeId kStr = TypeTable::scalar(TypeKind::Str);

inline Step field(uint32_t index) { return {Step::Kind::Field, index}; }
inline Step payload(uint32_t variant, uint32_t index) { return {Step::Kind::Payload, index, variant}; }
inline Step at(Step::Kind kind, uint32_t position) { return {.kind = kind, .position = Register(position)}; }
inline Place r(uint32_t index, std::vector<Step> path = {}) { return {Register(index), {}, std::move(path)}; }
inline Place global(uint32_t index) { return {.global = StaticId(index)}; }
inline Operand copy(Place place) { return {Mode::Copy, std::move(place)}; }
inline Operand moved(Place place) { return {Mode::Move, std::move(place)}; }
inline Operand borrow(Place place) { return {Mode::Borrow, std::move(place)}; }
inline Operand lend(Place place) { return {Mode::Lend, std::move(place)}; }

inline Instruction op(Opcode opcode, Place target, std::vector<Operand> operands, uint32_t index = 0) {
  return {opcode, index, std::move(target), std::move(operands)};
}
inline Instruction branch(Opcode opcode, std::vector<Operand> operands, std::vector<uint32_t> jumps,
                          Place target = {}) {
  return {opcode, 0, std::move(target), std::move(operands), std::move(jumps)};
}
inline Instruction drop(uint32_t index) { return op(Opcode::Drop, {}, {moved(r(index))}); }

/// A valid module with a few types, constants, callees and statics.
struct Sample : Module {
  static constexpr uint32_t kMakeInts = 0;  ///< `() -> list[int]`
  static constexpr uint32_t kExtend = 1;    ///< `(lent list[int], borrowed list[int]) -> None`
  static constexpr uint32_t kVariable = 0;  ///< Statics of type `list[int]`.
  static constexpr uint32_t kConstant = 1;

  TypeId ints = types.intern({TypeKind::List, {}, {kInt}});
  TypeId counts = types.intern({TypeKind::Dict, {}, {kStr, kInt}});
  TypeId pair = types.intern({TypeKind::Record, "Pair"});
  TypeId maybe = types.intern({TypeKind::Enum, "Option", {kStr}});
  TypeId words = types.intern({TypeKind::Generator, {}, {kStr}});
  TypeId callback = types.intern({TypeKind::Function, {}, {ints, kUnit}, {true}});
  Operand one = constant({kInt, Int128{1}});
  Operand yes = constant({kBool, Int128{1}});
  Operand text = constant({kStr, "text"});
  Instruction done = op(Opcode::Return, {}, {constant({kUnit})});

  Sample() {
    types.define(pair, {{ints, ints}});
    types.define(maybe, {{}, {kStr}});
    add({ints}, {}, {op(Opcode::MakeList, r(0), {one}), op(Opcode::Return, {}, {moved(r(0))})}).result = ints;
    add({ints, ints}, {Passing::Lent, Passing::Borrowed},
        {op(Opcode::Intrinsic, {}, {lend(r(0)), borrow(r(1))}, static_cast<uint32_t>(Intrinsic::ListExtend)), done});
    statics = {{"variable", ints, FunctionId(kMakeInts)}, {"constant", ints, FunctionId(kMakeInts), true}};
    initialization = {StaticId(kVariable), StaticId(kConstant)};
  }

  Operand constant(Constant value) {
    constants.push_back(std::move(value));
    return {.mode = Mode::Constant, .constant = ConstantId(constants.size() - 1)};
  }

  Function& add(std::vector<TypeId> registers, std::vector<Passing> parameters, std::vector<Instruction> code) {
    return functions.emplace_back(Function{.identity = "f" + std::to_string(functions.size()),
                                           .registers = std::move(registers),
                                           .parameters = std::move(parameters),
                                           .result = kUnit,
                                           .code = std::move(code)});
  }
};

}  // namespace incan::incnsem::testing
