#include "runtime/calls/function.h"

#include <utility>

#include <algorithm>
#include <cstring>

#include "heap/collector.h"
#include "heap/dead_stack.h"
#include "runtime/calls/sites.h"
#include "runtime/hooks.h"
#include "runtime/objects/object.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

static uint32_t simple_call_of(const FunctionImage& image) {
  constexpr uint16_t complex_flags = ParametersImage::has_rest | ParametersImage::has_keyword_rest;
  const ParametersImage& parameters = image.parameters;
  bool is_simple = !parameters.has(complex_flags) && parameters.keywords.size() == 0;
  uint32_t count = parameters.positional_registers();
  // A block may have to spread a lone Array.
  bool spreads = image.kind == FunctionKind::block && count == 1 && parameters.has(ParametersImage::trailing_comma);
  return is_simple && !spreads ? count : UINT32_MAX;
}

Unit* new_unit(const UnitImage* image) {
  ByteBuffer* symbols = new_byte_buffer(image->names.size() * sizeof(Symbol));
  auto* unit = heap::allocate<Unit>(CellType::unit);
  unit->image = image;
  unit->symbols = reinterpret_cast<Symbol*>(symbols->bytes());
  unit->functions.set(unit, new_value_buffer(image->functions.size()));
  String* path = new_string(text_of(image->path));
  path->freeze();
  unit->path.set(unit, path);
  return unit;
}

Unit* new_unit(std::span<const uint8_t> image) {
  static_assert(sizeof(ByteBuffer) % image_alignment == 0);
  ByteBuffer* copy = new_byte_buffer(image.size());
  std::memcpy(copy->bytes(), image.data(), image.size());
  return new_unit(reinterpret_cast<const UnitImage*>(copy->bytes()));
}

static Value interpret_on_clean_stack(Value* slots, CallInfo info, Cell* callee, Block* block) {
  // A block is called at each step of the walk.
  if (std::exchange(heap::has_collected, false) || callee->type == CellType::method) heap::clear_dead_stack();
  return interpret(slots, info, callee, block);
}

Entry interpreting_entry(const Function* function) {
  return function->walks_objects() ? interpret_on_clean_stack : interpret;
}

Symbol Unit::symbol(uint32_t name_index) {
  Symbol& known = symbols[name_index];
  if (!known) publish(known, intern(text_of(image->names[name_index].text), image->names[name_index].encoding));
  return known;
}

Function* Unit::function(uint32_t function_index) {
  if (auto* known = functions->slots()[function_index].as<Function>()) return known;
  RuntimeLock lock;
  if (auto* known = functions->slots()[function_index].as<Function>()) return known;
  const FunctionImage& source = image->functions[function_index];
  auto* function = heap::allocate<Function>(CellType::function);
  function->set_mark(Function::code_marks);
  function->image = &source;
  function->code = source.code.begin();
  function->simple_call = simple_call_of(source);
  function->register_count = source.register_count;
  function->local_count = source.local_count;
  function->image_flags = source.flags;
  function->entry = interpreting_entry(function);
  function->env_slot_count = source.env_slot_count;
  function->index = function_index;
  function->unit.set(function, this);
  functions->publish(function_index, function);
  return function;
}

Value Unit::literal(uint32_t literal_index) {
  const LiteralImage& source = image->literals[literal_index];
  switch (source.kind) {
    case LiteralKind::immediate: return Value::from_bits(source.bits);
    case LiteralKind::big_integer: return integer_from_digits(text_of(source.bytes), 16);
    case LiteralKind::floating: return new_float(std::bit_cast<double>(source.bits));
    case LiteralKind::string: return deduplicate(new_string(text_of(source.bytes), source.encoding));
    case LiteralKind::symbol: return symbol(source.bits);
    case LiteralKind::range: {
      Value begin = TRY(literal(source.elements[0]));
      return new_range(begin, TRY(literal(source.elements[1])), source.flags & LiteralImage::range_exclusive);
    }
    case LiteralKind::array: {
      Array* array = new_array(source.elements.size());
      for (uint32_t element : source.elements) array->push(TRY(literal(element)));
      array->freeze();
      return array;
    }
    default: return make_core_literal(this, source);
  }
}

Symbol Function::name() const { return image->name == no_index ? Symbol() : unit->symbol(image->name); }

Symbol Function::ivar_name(uint32_t name_index) const {
  std::string_view text = text_of(unit->image->names[name_index].text);
  return is_core() && text.starts_with('@') ? intern(text.substr(1)) : unit->symbol(name_index);
}

Env* new_env(Function* function, Env* parent) {
  auto* env = heap::allocate<Env>(CellType::env, 0, sizeof(Env) + function->env_slot_count * sizeof(Value));
  env->parent.set(env, parent);
  env->function.set(env, function);
  std::fill_n(env->slots(), function->env_slot_count, Value::nil());
  return env;
}

void prepare_sites(Function* function) {
  size_t profile_words = (function->image->profile_count + sizeof(Value) - 1) / sizeof(Value);
  size_t site_words = function->image->site_word_count + 1;
  ByteBuffer* buffer = new_byte_buffer((profile_words + site_words) * sizeof(Value));
  heap::write_barrier(function, Value(buffer).bits());
  Value* none = nullptr;
  Value* sites = reinterpret_cast<Value*>(buffer->bytes()) + profile_words;
  __atomic_compare_exchange_n(&function->sites, &none, sites, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

void forget_ivar_sites() {
  auto forget = [](Cell* cell, void*) {
    auto* function = Value(cell).try_as<Function>();
    if (!function || !function->sites) return;
    for (const Code* pc = function->code; pc < function->image->code.end(); pc += info_at(pc).length) {
      if (auto site = find_operand<IvarSite>(pc)) cache_at<IvarCache>(function->sites, *site) = {IvarAccess(), nullptr};
    }
  };
  heap::for_each_cell(forget, nullptr);
}

}  // namespace shinku
