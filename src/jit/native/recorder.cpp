#include "jit/native/recorder.h"

#include <algorithm>

#include "jit/native/executable.h"
#include "jit/native/names.h"
#include "jit/native/stored_version.h"
#include "runtime/modules/original_methods.h"
#include "runtime/modules/variables.h"

namespace shinku::jit::native {

Recorder::Recorder(CompiledCode* code, const Occasion& occasion, Namer& namer)
    : code_(code), namer_(namer), taker_(code, occasion, false) {
  step(StepKind::function);
  if (occasion.block) step(StepKind::block);
  explain(code, StepKind::owner);
  explain(shape_table, StepKind::shape_table);
  explain(std::bit_cast<const void*>(executable_start()), StepKind::executable);
}

StepIndex Recorder::give_up(const char* problem) {
  if (!problem_) problem_ = problem;
  return 0;
}

StepIndex Recorder::add(Step step, uint64_t result) {
  if (steps_.size() >> step_index_bits != 0) return give_up("it is too large");
  auto index = static_cast<StepIndex>(steps_.size());
  if (Value value = Value::from_bits(result); gives_value(step.kind)) {
    code_->keep(value);
    if (step.kind != StepKind::symbol) step.fingerprint = fingerprint_of(value);
    if (value.is_cell() || step.kind == StepKind::symbol) {
      auto [first, is_new] = values_.try_emplace(result, index);
      if (!is_new) step.twin = first->second;
    }
    if (value.is_cell() && is_ruby_type(value.as_cell()->type) && !dispatch_class_of(value)->name)
      instances_.try_emplace(dispatch_class_of(value), value);
  }
  steps_.push_back(step);
  taker_.results.push_back(result);
  return index;
}

StepIndex Recorder::index_of_value(Value value) {
  if (value.is_false()) return 0;
  if (auto known = values_.find(value.bits()); known != values_.end()) return known->second;
  if (value.is_symbol()) {
    uint64_t name = namer_.name_of(value.as_symbol());
    return name != 0 ? add({StepKind::symbol, {}, name}, value.bits()) : give_up("a Symbol may be data");
  }
  auto* module = value.try_as<Module>();
  if (!module) return give_up("an object has no name");
  if (auto instance = instances_.find(module); instance != instances_.end())
    return add(make_step(StepKind::dispatch_class, {instance->second}, 0), value.bits());
  uint64_t name = namer_.name_of(module);
  return name != 0 ? add({StepKind::module, {}, name}, value.bits()) : give_up("a class has no name");
}

StepIndex Recorder::index_of_shape(uint32_t shape_id) {
  if (auto known = shapes_.find(shape_id); known != shapes_.end()) return known->second;
  if (shape_id < shapes::first_free) return shapes_[shape_id] = add({StepKind::word, {}, shape_id}, shape_id);
  uint64_t layout = namer_.name_of_layout_in(shape_id);
  if (layout == 0) return give_up("a variable's name may be data");
  return shapes_[shape_id] = add(make_step(StepKind::shape, {shape_at(shape_id).klass}, layout), shape_id);
}

StepIndex Recorder::index_of_address(uintptr_t address) {
  if (address == 0) return 0;
  if (auto known = addresses_.find(address); known != addresses_.end()) return known->second;
  auto explanation = explanations_.find(address);
  if (explanation == explanations_.end()) return give_up("an address has no explanation");
  return addresses_[address] = add(explanation->second, address);
}

StepIndex Recorder::index_of(Operand operand) {
  if (operand.kind == Operand::Kind::value) return index_of_value(Value::from_bits(operand.bits));
  return operand.kind == Operand::Kind::shape ? index_of_shape(operand.bits) : index_of_address(operand.bits);
}

Step Recorder::make_step(StepKind kind, Operands operands, uint64_t number) {
  Step step{kind, {}, number};
  std::ranges::transform(operands, step.operands.begin(), [this](Operand each) { return index_of(each); });
  return step;
}

Value Recorder::try_step(StepKind kind, Operands operands, uint64_t number) {
  Step step = make_step(kind, operands, number);
  if (auto known = taken_.find(step); known != taken_.end()) return Value::from_bits(taker_.results[known->second]);
  std::optional<uint64_t> result = problem_ ? std::nullopt : taker_.take(step);
  if (!result) return Value::undefined();
  Value value = Value::from_bits(*result);
  // A number in a closure may be data. The builder has asked about one in a constant.
  if (kind == StepKind::field && (value.is_fixnum() || value.is_float()) &&
      !Value::from_bits(operands.begin()->bits).is<ConstantCache>())
    give_up("a number may be data");
  if (kind == StepKind::constant) implied_dependencies_.insert(value.as<ConstantCache>()->watchpoint);
  if (kind == StepKind::class_variables)
    implied_dependencies_.insert(constant_watchpoint(Value::from_bits(operands.begin()[1].bits).as_symbol()));
  taken_[step] = add(step, *result);
  return value;
}

void Recorder::step(StepKind kind, Operands operands, uint64_t number) {
  if (try_step(kind, operands, number).is_undefined()) give_up(explain_failure(kind));
}

void Recorder::explain(const void* address, StepKind kind, Operands operands, uint64_t number) {
  explanations_.insert_or_assign(reinterpret_cast<uintptr_t>(address), make_step(kind, operands, number));
}

void Recorder::note_constant(Value value) {
  if (value.is_cell()) index_of_value(value);
}

void Recorder::note_lookup(const CallRecord* record, bool is_depended_on) {
  bool is_core = record->after == &core_caller;
  step(StepKind::lookup, {ShapeId{record->receiver_shape_id()}, record->name, is_core ? nullptr : record->after},
       (is_core ? from_core : 0) | (is_depended_on ? is_watched : 0));
}

void Recorder::note_set(const ShapeSet& set, const CallRecord* example) {
  note_lookup(example, false);
  bool is_core = example->after == &core_caller;
  explain(set.words(), StepKind::method_set,
          {ShapeId{example->receiver_shape_id()}, example->name, is_core ? nullptr : example->after},
          is_core ? from_core : 0);
}

void Recorder::note_dependency(Watchpoint* watchpoint) {
  if (implied_dependencies_.contains(watchpoint)) return;
  if (auto* record = Value(watchpoint).try_as<CallRecord>()) return note_lookup(record, true);
  if (auto* global = Value(watchpoint).try_as<Global>()) return step(StepKind::global, {global->name}, 1);
  for (size_t index = 0; Watchpoint* assumption = standing_assumption(index); index++) {
    if (assumption == watchpoint) return step(StepKind::assumption, {}, index);
  }
  give_up("an assumption has no step");
}

bool Recorder::can_name(Module* module) {
  return values_.contains(Value(module).bits()) || instances_.contains(module) || namer_.name_of(module) != 0;
}

bool Recorder::can_name(uint32_t shape_id) {
  return shape_id < shapes::first_free ||
         (can_name(shape_at(shape_id).klass) && namer_.name_of_layout_in(shape_id) != 0);
}

bool Recorder::may_fold(Symbol constant_name) const { return namer_.vocabulary().is_literal_constant(constant_name); }

bool Recorder::is_literal(Value value) const {
  auto known = values_.find(value.bits());
  return known != values_.end() && steps_[known->second].kind == StepKind::site;
}

std::vector<Function*> Recorder::activations() const {
  std::vector<Function*> functions;
  for (const Step& each : std::span(steps_).subspan(1)) {
    if (each.kind == StepKind::activation)
      functions.push_back(std::bit_cast<Function*>(taker_.results[each.operands[0]]));
  }
  return functions;
}

std::pair<StepIndex, uint64_t> Recorder::locate(uint64_t word) {
  if (auto offset = offset_in_executable(word)) return {index_of_address(executable_start()), *offset};
  return {explanations_.contains(word) ? index_of_address(word) : index_of_value(Value::from_bits(word)), 0};
}

std::vector<uint64_t> Recorder::finish(MachineCode& machine_code) {
  if (machine_code.bytes.empty()) give_up("it is too large");
  if (problem_) return {};
  std::vector<Relocation> relocations;
  auto relocate = [&](uint8_t* bytes, Reference reference, bool is_in_exits) {
    uint64_t bits = 0;
    size_t size = Reference::size_of(reference.form);
    std::memcpy(&bits, bytes + reference.offset, size);
    int shift = Reference::shift_of(reference.form);
    bool is_word = reference.form == Reference::Form::word;
    if (!is_word && bits >> shift < shapes::first_free) return;
    auto [index, rest] =
        is_word ? locate(bits) : std::pair(index_of_shape(bits >> shift), bits % (uint64_t{1} << shift));
    std::memcpy(bytes + reference.offset, &rest, size);
    relocations.push_back({reference.offset, index, reference.form, is_in_exits});
  };
  for (Reference each : machine_code.references) relocate(machine_code.bytes.data(), each, false);
  for (Reference each : machine_code.exit_references)
    relocate(reinterpret_cast<uint8_t*>(machine_code.exits.constants.data()), each, true);
  std::vector<StoredLink> links;
  for (code_memory::Link link : machine_code.links) {
    auto [index, rest] = locate(link.target);
    links.push_back({link.offset, index, static_cast<uint32_t>(rest)});
  }
  if (problem_) return {};
  RecordWriter steps;
  for (const Step& each : std::span(steps_).subspan(1)) each.write(steps);
  return StoredVersion::write(code_, steps.words, relocations, links, machine_code);
}

}  // namespace shinku::jit::native
