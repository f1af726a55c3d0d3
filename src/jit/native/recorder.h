// Turns what the builder reads from the heap into steps, and then its machine code into a record. If the builder meets
// a cell that no step has given, the recorder gives up, and the function has no native code.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "jit/native/steps.h"

namespace shinku::jit::native {

class Namer;

class Recorder {
 public:
  struct ShapeId {
    uint32_t id;
  };
  // A Value, a shape, or the address that an earlier call has been given.
  struct Operand {
    enum class Kind : uint8_t { value, shape, address };

    Operand(Value value) : kind(Kind::value), bits(value.bits()) {}
    Operand(const Cell* cell) : Operand(Value(cell)) {}
    Operand(Symbol symbol) : Operand(Value(symbol)) {}
    Operand(ShapeId shape) : kind(Kind::shape), bits(shape.id) {}
    Operand(const std::shared_ptr<ShapeSet>& set)
        : kind(Kind::address), bits(set ? reinterpret_cast<uintptr_t>(set->words()) : 0) {}

    Kind kind;
    uint64_t bits;
  };
  using Operands = std::initializer_list<Operand>;

  Recorder(CompiledCode* code, const Occasion& occasion, Namer& namer);

  // Takes the step. If that gives nothing, the result is undefined and the builder must do without.
  Value try_step(StepKind kind, Operands operands = {}, uint64_t number = 0);
  // The same, where the builder has read the result for itself.
  void step(StepKind kind, Operands operands = {}, uint64_t number = 0);
  // How to make what is at this address, should the code turn out to hold it.
  void explain(const void* address, StepKind kind, Operands operands = {}, uint64_t number = 0);
  void note_constant(Value value);
  void note_dependency(Watchpoint* watchpoint);
  void note_lookup(const CallRecord* record, bool is_depended_on);
  void note_set(const ShapeSet& set, const CallRecord* example);

  // Whether code may test for this shape.
  bool can_name(uint32_t shape_id);
  bool can_name(Module* module);
  // Whether code may hold the number or Symbol that the constant of this name has.
  [[nodiscard]] bool may_fold(Symbol constant_name) const;
  [[nodiscard]] bool is_literal(Value value) const;

  // Those that the code has frames of.
  [[nodiscard]] std::vector<Function*> activations() const;
  // Empty if it has given up.
  std::vector<uint64_t> finish(MachineCode& machine_code);
  [[nodiscard]] const char* problem() const { return problem_; }

 private:
  Step make_step(StepKind kind, Operands operands, uint64_t number);
  StepIndex add(Step step, uint64_t result);
  StepIndex give_up(const char* problem);
  StepIndex index_of(Operand operand);
  StepIndex index_of_value(Value value);
  StepIndex index_of_shape(uint32_t shape_id);
  StepIndex index_of_address(uintptr_t address);
  // The step that gives the word, and what is to be added to its result.
  std::pair<StepIndex, uint64_t> locate(uint64_t word);

  CompiledCode* code_;
  Namer& namer_;
  StepTaker taker_;
  std::vector<Step> steps_{Step{}};
  std::map<Step, StepIndex> taken_;
  std::unordered_map<uint64_t, StepIndex> values_;
  std::unordered_map<uint32_t, StepIndex> shapes_;
  std::unordered_map<uintptr_t, StepIndex> addresses_;
  std::unordered_map<uintptr_t, Step> explanations_;
  std::unordered_map<const Module*, Value> instances_;  // One of each class that may have no name.
  std::unordered_set<const Watchpoint*> implied_dependencies_;
  const char* problem_ = nullptr;
};

}  // namespace shinku::jit::native
