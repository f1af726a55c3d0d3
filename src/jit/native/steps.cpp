#include "jit/native/steps.h"

#include "interpreter/operations.h"
#include "jit/entries.h"
#include "jit/native/executable.h"
#include "jit/native/names.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/class_variables.h"
#include "runtime/modules/original_methods.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

namespace {

struct StepHead {
  uint64_t kind : 6;
  uint64_t has_number : 1;
  uint64_t has_fingerprint : 1;
  uint64_t first : step_index_bits;
  uint64_t second : step_index_bits;
  uint64_t third : step_index_bits;
  uint64_t twin : step_index_bits;
};

Value found(const Cell* cell) { return cell ? Value(cell) : Value::undefined(); }

Value filled_site(Function* function, uint32_t pc) {
  const Code* instruction = function->code + pc;
  if (opcode_at(instruction) == Opcode::call_general) return call_point_at(function, instruction).keyword_names();
  fill_quietly(function, instruction);
  Value value = function->sites[find_operand<ValueSite>(instruction)->index];
  return value.is_false() ? Value::undefined() : value;
}

Value hash_of_names(const Array* names) {
  uint64_t hash = 0;
  for (Value name : names ? names->elements() : Values()) hash = mix(hash, fingerprint_of(name));
  return Value::fixnum(static_cast<int64_t>(hash));
}

}  // namespace

const char* explain_failure(StepKind kind) {
  constexpr const char* failures[] = {
#define STEP(name, failure) failure,
#include "jit/native/steps.def"
  };
  return failures[static_cast<size_t>(kind)];
}

void Step::write(RecordWriter& record) const {
  record.put(StepHead{static_cast<uint64_t>(kind), number != 0, fingerprint != 0, operands[0], operands[1], operands[2],
                      twin});
  if (number != 0) record.put(number);
  if (fingerprint != 0) record.put(fingerprint);
}

Step Step::read(RecordReader& record) {
  auto head = record.take<StepHead>();
  auto index = [](uint64_t bits) { return static_cast<StepIndex>(bits); };
  return {static_cast<StepKind>(head.kind),
          {index(head.first), index(head.second), index(head.third)},
          head.has_number ? record.take() : 0,
          head.has_fingerprint ? record.take() : 0,
          index(head.twin)};
}

Watchpoint* standing_assumption(size_t index) {
  if (index < operator_count) return operator_watchpoint(static_cast<Operator>(index));
  return index == operator_count ? no_borrowing_watchpoint() : nullptr;
}

CallRecord* StepTaker::record_for(const Step& step) const {
  return record_for_shape(results[step.operands[0]], operand(step, 1).as_symbol(),
                          (step.number & from_core) != 0 ? &core_caller : operand(step, 2).as<Method>());
}

// Undefined if there is none.
Value StepTaker::find_value(const Step& step) {
  Value first = operand(step, 0);
  Value second = operand(step, 1);
  auto* function = first.as<Function>();
  auto* module = first.as<Module>();
  switch (step.kind) {
    case StepKind::function: return occasion_.function;
    case StepKind::block: return found(occasion_.block);
    case StepKind::scope: return found(occasion_.scope);
    case StepKind::block_scope: return found(occasion_.block_scope);
    case StepKind::running_method: return found(occasion_.running);
    case StepKind::symbol: return find_named_symbol(step.number);
    case StepKind::module: return found(find_named_module(step.number));
    case StepKind::primitive: return found(find_primitive(first.as_symbol()));
    case StepKind::global: {
      Global* global = global_named(first.as_symbol());
      if (step.number != 0 && global->is_valid()) code_->depend_on(global);
      return global;
    }
    case StepKind::lookup: {
      CallRecord* record = record_for(step);
      if (record->is_refined) return Value::undefined();
      if ((step.number & is_watched) != 0) code_->depend_on(record);
      return Value::cell_or_nil(record->method);
    }
    case StepKind::constant: {
      ConstantCache* cache = settle_constant_at(function, function->code + step.number, second);
      if (cache) code_->depend_on(cache->watchpoint);
      return found(cache);
    }
    case StepKind::site: return filled_site(function, step.number);
    case StepKind::activation:
      if (!function->sites) prepare_sites(function);
      return Value::nil();
    case StepKind::child: return function->unit->function(step.number);
    case StepKind::body: return found(first.as<Method>()->function());
    case StepKind::payload: return first.as<Method>()->payload;
    case StepKind::field: return *std::bit_cast<const Value*>(first.bits() + step.number);
    case StepKind::constant_scope: return constant_scope_of(first.as<Cref>());
    case StepKind::dispatch_class: return dispatch_class_of(first);
    case StepKind::real_class:
      while (module->is_singleton()) module = module->superclass;
      return module;
    case StepKind::attached: return module->attached;
    case StepKind::symbol_block: return symbol_proc(first.as_symbol())->block.get();
    case StepKind::longer_list: {
      Array* list = new_array(first.is_false() ? Values() : first.as<Array>()->elements());
      list->push(second);
      return list;
    }
    case StepKind::class_variables: {
      ConstantCache* holder = settle_class_variable(first.as<Cref>(), second.as_symbol());
      if (holder) code_->depend_on(holder->watchpoint);
      return holder ? Value(holder->value.as<Module>()->class_variables.get()) : Value::undefined();
    }
    case StepKind::inherits: return Value::boolean(has_ancestor(module, second.as<Module>()));
    case StepKind::record_variables:
      return hash_of_names(
          traits_of(first.as<Method>()).variables_for(second.as<Module>(), step.number, operand(step, 2).as<Array>()));
    case StepKind::text_start: {
      auto* text = first.as<String>();
      return Value::fixnum(
          static_cast<int64_t>(mix(text->size(), hash_of(text->bytes().substr(0, 1)), text->is_ascii())));
    }
    default: {
      Watchpoint* assumption = standing_assumption(step.number);
      if (!assumption->is_valid()) return Value::undefined();
      code_->depend_on(assumption);
      return Value::nil();
    }
  }
}

template <class Example>
const void* StepTaker::add_set(const ShapeSet::Meaning& meaning, Example example) {
  std::shared_ptr<ShapeSet>& set = sets_[results.size()] = ShapeSet::of(meaning);
  set->offer(example);
  return set->words();
}

const void* StepTaker::find_address(const Step& step) {
  Value first = operand(step, 0);
  auto set = [&](size_t index) { return step.operands[index] != 0 ? sets_.at(step.operands[index]) : nullptr; };
  auto pc = [&] { return first.as<Function>()->code + static_cast<uint32_t>(step.number); };
  switch (step.kind) {
    case StepKind::executable: return std::bit_cast<const void*>(executable_start());
    case StepKind::shape_table: return shape_table;
    case StepKind::owner: return code_;
    case StepKind::instruction: return pc();
    case StepKind::entry_word: return first.as<Method>()->entry_word();
    case StepKind::iterator_entry:
      return iterator_entry_word(first.as<Method>()->function(), operand(step, 1).as<Function>());
    case StepKind::leaf: return reinterpret_cast<const void*>(traits_of(first.as<Method>()).leaf.function);
    case StepKind::key_site: return code_->add_key_site(first);
    case StepKind::method_set: return add_set(ShapeSet::Meaning::of(record_for(step)), record_for(step));
    case StepKind::variable_set: {
      Symbol name = operand(step, 1).as_symbol();
      IvarAccess access = IvarAccess::for_reading(first.bits(), name);
      return add_set(ShapeSet::Meaning::of(access, name), access);
    }
    case StepKind::sets: return &code_->shape_sets.emplace_front(ShapeSets{set(0), set(1)});
    default:
      return code_->add_general_call(call_point_at(first.as<Function>(), pc()), step.number >> 32, {set(1), set(2)});
  }
}

std::optional<uint64_t> StepTaker::take(const Step& step) {
  if (gives_value(step.kind)) {
    Value value = find_value(step);
    return value.is_undefined() ? std::nullopt : std::optional(value.bits());
  }
  if (step.kind == StepKind::word) return step.number;
  if (step.kind != StepKind::shape) return reinterpret_cast<uintptr_t>(find_address(step));
  uint32_t shape_id = find_named_shape(operand(step, 0).as<Module>(), step.number, enlarges_instances_);
  return shape_id != 0 ? std::optional<uint64_t>(shape_id) : std::nullopt;
}

}  // namespace shinku::jit::native
