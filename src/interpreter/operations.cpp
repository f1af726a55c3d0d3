#include "interpreter/operations.h"

#include <algorithm>

#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/constants.h"
#include "runtime/modules/module.h"
#include "runtime/modules/recent_constants.h"
#include "runtime/objects/coerce.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/hash_literal.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

// The site of all but switch_literal is the last operand.
uint32_t site_at(const Code* pc) {
  const Code* last = pc + info_at(pc).length - sizeof(ValueSite) / sizeof(Code);
  return read_operand<ValueSite>(last).index;
}

// Of a global or a constant.
Symbol name_at(Function* function, const Code* pc) {
  if (opcode_at(pc) == Opcode::set_global) return function->unit->symbol(find_operand<Name>(pc)->index);
  const Code* at = pc + info_at(pc).length - (sizeof(Name) + sizeof(ValueSite)) / sizeof(Code);
  return function->unit->symbol(read_operand<Name>(at).index);
}

template <class Make>
Value find_or_fill(Function* function, uint32_t site, Make make) {
  if (function->sites[site].is_false()) store_site(function, site, TRY(make()));
  return function->sites[site];
}

[[gnu::always_inline]] inline IvarAccess find_access(const IvarCache& cache, uint32_t shape_id) {
  if (cache.latest.shape_id() == shape_id) return cache.latest;
  for (size_t index = 0; cache.history && index < site_history_size; index++) {
    IvarAccess access(cache.history->slots()[index].bits());
    if (access.shape_id() == shape_id) return access;
  }
  return IvarAccess();
}

// An empty access makes the site megamorphic.
void remember_access(Function* function, uint32_t site, IvarAccess access) {
  auto& cache = cache_at<IvarCache>(function->sites, IvarSite{site});
  auto is_free = [&](IvarAccess known) {
    return !known || (access && is_outgrown(known.shape_id()) && !is_outgrown(access.shape_id()));
  };
  if (!cache.history && (!is_free(cache.latest) || !access)) {
    ValueBuffer* history = new_value_buffer(site_history_size);
    history->slots()[0] = Value::from_bits(cache.latest.bits());
    store_site(function, site + 1, history);
  }
  if (access) cache.latest = access;
  if (!cache.history) return;
  Value* end = cache.history->slots() + site_history_size;
  Value* unused =
      std::find_if(cache.history->slots(), end, [&](Value each) { return is_free(IvarAccess(each.bits())); });
  if (access && unused != end) {
    *unused = Value::from_bits(access.bits());
  } else {
    cache.history->set_flag(CallCache::megamorphic_flag);
  }
}

Symbol ivar_name_at(Function* function, const Code* pc) {
  const Code* at = pc + (opcode_at(pc) == Opcode::get_ivar ? OperandList<void(Dst)>::length : 1);
  return function->ivar_name(read_operand<Name>(at).index);
}

using Resolve = IvarAccess (*)(uint32_t, Symbol);

[[gnu::noinline]] IvarAccess resolve_access(Function* function, const Code* pc, Value self, Resolve resolve) {
  // What has no slots can still be known to lack the variable.
  bool has_layout = self.is<Object>() || resolve == IvarAccess::for_reading;
  IvarAccess access = has_layout ? resolve(shape_id_of(self), ivar_name_at(function, pc)) : IvarAccess();
  ValueBuffer* history = cache_at<IvarCache>(function->sites, IvarSite{site_at(pc)}).history;
  if (!history || !history->has(CallCache::megamorphic_flag)) remember_access(function, site_at(pc), access);
  return access;
}

// Empty if the variable is not in a slot.
[[gnu::always_inline]] inline IvarAccess access_at(Function* function, const Code* pc, Value self, Resolve resolve) {
  IvarAccess access = find_access(cache_at<IvarCache>(function->sites, IvarSite{site_at(pc)}), shape_id_of(self));
  return access ? access : resolve_access(function, pc, self, resolve);
}

bool may_have_guarded_ivars(Value self) {
  if (!ractors_exist) return false;
  return self.is<Module>() || self.is<Ractor>() ||
         (self.is_cell() && self.as_cell()->has_mark(Cell::shareable_mark) && !self.is_frozen());
}

Result<Global*> global_at(Function* function, const Code* pc) {
  auto* global =
      find_or_fill(function, site_at(pc), [&]() -> Value { return global_named(name_at(function, pc)); }).as<Global>();
  if (ractors_exist && !function->is_core()) TRY(check_global_access(global));
  return global;
}

template <class Lookup>
Value cached_constant(Function* function, const Code* pc, Value key, Lookup lookup) {
  auto* cache = function->sites[site_at(pc)].as<ConstantCache>();
  // What only the main Ractor may read is in a second cache, behind one that no key matches.
  if (cache && cache->key.is_undefined() && !other_ractor()) cache = cache->value.as<ConstantCache>();
  if (cache && cache->key == key && cache->watchpoint->is_valid()) return cache->value;
  Symbol name = name_at(function, pc);
  bool varies = cache && !cache->key.is_nil() && (cache->key != key || cache->has(ConstantCache::varying_key_flag));
  if (ConstantCache* recent = varies && !ractors_exist ? recent_constant(key, name) : nullptr) {
    if (!cache->has(ConstantCache::varying_key_flag)) store_site(function, site_at(pc), recent);
    return recent->value;
  }
  __atomic_fetch_add(&constant_statistics.misses, 1, __ATOMIC_RELAXED);
  Watchpoint* watchpoint = constant_watchpoint(name);
  ConstantLookup found = TRY(lookup(name));
  if (!found.cacheable || !watchpoint->is_valid()) return found.value;
  cache = varies ? keep_constant(watchpoint, key, name, found.value) : new_constant_cache(watchpoint, key, found.value);
  if (ractors_exist && !function->is_core() && !is_shareable(found.value)) {
    cache = new_constant_cache(watchpoint, Value::undefined(), cache);
  }
  store_site(function, site_at(pc), cache);
  return found.value;
}

}  // namespace

static bool is_made_quietly(const UnitImage* unit, uint32_t index) {
  const LiteralImage& literal = unit->literals[index];
  return literal.kind != LiteralKind::rational && literal.kind != LiteralKind::imaginary &&
         std::ranges::all_of(literal.elements, [&](uint32_t element) {
           const LiteralImage& end = unit->literals[element];
           if (literal.kind == LiteralKind::range) return end.kind == LiteralKind::immediate && (end.bits & 1) != 0;
           return is_made_quietly(unit, element);
         });
}

bool can_fill_quietly(const Function* function, const Code* pc) {
  return opcode_at(pc) != Opcode::load_literal ||
         is_made_quietly(function->unit->image, find_operand<LiteralIndex>(pc)->index);
}

void fill_quietly(Function* function, const Code* pc) {
  if (!function->sites[site_at(pc)].is_false() || !can_fill_quietly(function, pc)) return;
  auto fill = [&](Value value) { store_site(function, site_at(pc), value); };
  switch (opcode_at(pc)) {
    case Opcode::load_literal:
      if (load_literal_at(function, pc).is_unwind()) end_unwinding();
      return;
    case Opcode::new_string: return static_cast<void>(new_string_at(function, pc));
    case Opcode::make_block:
    case Opcode::load_function: return static_cast<void>(child_function_at(function, pc));
    case Opcode::get_global:
    case Opcode::set_global: return fill(global_named(name_at(function, pc)));
    case Opcode::primitive:
    case Opcode::primitive_with_block: return fill(find_primitive(name_at(function, pc)));
    case Opcode::get_constant:
    case Opcode::get_scoped_constant:
      return fill(new_constant_cache(heap::allocate<Watchpoint>(CellType::watchpoint), Value::nil(), Value::nil()));
    default: return;
  }
}

ConstantCache* settle_constant_at(Function* function, const Code* pc, Value key) {
  Symbol name = name_at(function, pc);
  Watchpoint* watchpoint = constant_watchpoint(name);
  Value value = ractors_exist ? Value::undefined() : settled_constant(key, name);
  if (value.is_undefined()) return nullptr;
  ConstantCache* cache = new_constant_cache(watchpoint, key, value);
  auto* earlier = function->sites[site_at(pc)].as<ConstantCache>();
  bool is_outdated = !earlier || (!earlier->watchpoint->is_valid() && !earlier->has(ConstantCache::varying_key_flag));
  if (is_outdated) store_site(function, site_at(pc), cache);
  return cache;
}

void expect_self(Function* function, const Code* pc, uint32_t shape_id) {
  if (shape_id == 0) return remember_access(function, site_at(pc), IvarAccess());
  if (find_access(cache_at<IvarCache>(function->sites, IvarSite{site_at(pc)}), shape_id)) return;
  bool reads = opcode_at(pc) == Opcode::get_ivar;
  const Shape& shape = shape_at(shape_id);
  // Only an Object has slots.
  if (!reads && shape.layout == empty_layout(0) && shape.klass->allocator != allocate_object) return;
  IvarAccess access = (reads ? IvarAccess::for_reading : IvarAccess::for_writing)(shape_id, ivar_name_at(function, pc));
  if (access) remember_access(function, site_at(pc), access);
}

std::vector<IvarAccess> accesses_in(const IvarCache& cache) {
  std::vector<IvarAccess> accesses;
  for (size_t index = 0; index < (cache.history ? site_history_size : 1); index++) {
    IvarAccess access = cache.history ? IvarAccess(cache.history->slots()[index].bits()) : cache.latest;
    if (access && shape_at(access.shape_id()).klass) accesses.push_back(access);
  }
  return accesses;
}

bool is_megamorphic(const IvarCache& cache) { return cache.history && cache.history->has(CallCache::megamorphic_flag); }

Value load_literal_at(Function* function, const Code* pc) {
  return find_or_fill(function, site_at(pc),
                      [&] { return function->unit->literal(find_operand<LiteralIndex>(pc)->index); });
}

Value new_string_at(Function* function, const Code* pc) {
  const Code* at = pc + OperandList<void(Dst)>::length;
  const LiteralImage& literal = function->unit->image->literals[read_operand<LiteralIndex>(at).index];
  Value original = find_or_fill(function, read_operand<ValueSite>(at).index, [&]() -> Value {
    String* string = new_borrowed_string(text_of(literal.bytes), literal.encoding);
    string->code_range();
    string->freeze();
    return string;
  });
  return copy_literal(original.as<String>(), is_chilled(literal));
}

bool is_chilled(const LiteralImage& literal) { return (literal.flags & LiteralImage::string_chilled) != 0; }

Value copy_literal(String* original, bool chills) {
  String* copy = copy_string(original);
  if (chills) copy->set_mark(String::chilled_mark);
  return copy;
}

Function* child_function_at(Function* function, const Code* pc) {
  auto make = [&]() -> Value { return function->unit->function(find_operand<Child>(pc)->index); };
  return find_or_fill(function, site_at(pc), make).as<Function>();
}

Value get_ivar_at(Function* function, const Code* pc, Value self) {
  if (may_have_guarded_ivars(self)) [[unlikely]]
    return get_ivar_checked(self, ivar_name_at(function, pc));
  if (self.is_cell()) claim(self.as_cell(), Access::read);
  IvarAccess access = access_at(function, pc, self, IvarAccess::for_reading);
  if (!access) return get_ivar_or_nil(self, ivar_name_at(function, pc));
  return access.is_absent() ? Value::nil() : access.read(self.as_cell());
}

Value set_ivar_at(Function* function, const Code* pc, Value self, Value value) {
  if (may_have_guarded_ivars(self)) [[unlikely]]
    TRY(check_ivar_write(self, ivar_name_at(function, pc)));
  if (self.is_cell()) claim_unless_frozen(self.as_cell());
  IvarAccess access = access_at(function, pc, self, IvarAccess::for_writing);
  if (access) {
    access.write(self.as_cell(), value);
    return value;
  }
  return assign_ivar(self, ivar_name_at(function, pc), value);
}

Value assign_ivar(Value self, Value name, Value value) {
  TRY(check_mutable(self));
  set_ivar(self.as_cell(), name.as_symbol(), value);
  return value;
}

Value get_global_at(Function* function, const Code* pc) { return read_global(TRY(global_at(function, pc))); }

Value set_global_at(Function* function, const Code* pc, Value value) {
  TRY(write_global(TRY(global_at(function, pc)), value));
  return value;
}

Cref* constant_scope_of(Cref* cref) {
  while (cref->has(Cref::from_block_eval) && cref->parent) cref = cref->parent;
  return cref;
}

Value get_constant_at(Function* function, const Code* pc, Context* context) {
  Cref* scope = constant_scope_of(context->cref);
  return cached_constant(function, pc, scope, [&](Symbol name) { return lookup_constant(scope, name); });
}

Value get_scoped_constant_at(Function* function, const Code* pc, Value scope) {
  return cached_constant(function, pc, scope, [&](Symbol name) { return lookup_scoped_constant(scope, name); });
}

Value to_block_at(Function* function, const Code* pc, Value value, Context* context) {
  auto* seen = function->sites[site_at(pc)].as<Block>();
  if (seen && seen->self == value && symbol_of_block(seen) && !context->cref->refinements && !seen->context &&
      has_core_method(value, "to_proc"_sym))
    return seen;
  Block* block = TRY(to_block(value, context->cref));
  // For the JIT: the block of a Symbol.
  if (value.is_symbol() && seen != block) store_site(function, site_at(pc), block);
  return block;
}

Value switch_index_at(Function* function, const Code* pc, Value value) {
  const Code* at = pc + OperandList<void(Src)>::length;
  int32_t count = read_operand<Imm>(at).value;
  auto keys = read_operand<LiteralIndex>(at);
  bool is_literal = value.is_cell() ? (value.as_cell()->shape_id & ~1U) == shapes::string : !value.is_flonum();
  if (!is_literal) return Value::fixnum(count + 1);
  Value table = TRY(find_or_fill(function, read_operand<ValueSite>(at).index, [&]() -> Value {
    Values all = TRY(function->unit->literal(keys.index)).as<Array>()->elements();
    Hash* indexes = new_hash(all.size());
    for (int32_t index = 0; index < count; index++) TRY(indexes->store(all[index], Value::fixnum(index)));
    indexes->freeze();
    return indexes;
  }));
  Value found = table.as<Hash>()->find(value);
  return found.is_undefined() ? Value::fixnum(count) : found;
}

Value new_hash_of(const Value* pairs, size_t count) {
  if (Hash* small = try_small_hash_of({pairs, count})) return small;
  Hash* hash = new_hash(count / 2);
  for (size_t index = 0; index < count; index += 2) TRY(hash->store(pairs[index], pairs[index + 1]));
  return hash;
}

Value destructure(Value* targets, size_t count, int32_t rest_index, Value value) {
  Array* array = value.is<Array>() ? value.as<Array>() : TRY(try_coerce_to_array(value));
  Values given = array ? array->elements() : Values(&value, 1);
  if (rest_index < 0) {
    for (size_t index = 0; index < count; index++) targets[index] = index < given.size() ? given[index] : Value::nil();
    return value;
  }
  for (size_t index = 0; index < count; index++) {
    size_t taken = std::min<size_t>(given.size(), 1);
    if (index == static_cast<size_t>(rest_index)) {
      taken = given.size() - std::min(given.size(), count - index - 1);
      targets[index] = new_array(given.first(taken));
    } else {
      targets[index] = given.empty() ? Value::nil() : given[0];
    }
    given = given.subspan(taken);
  }
  return value;
}

Value string_or_default(Value value, Value converted) {
  return converted.is_unwind() || converted.is<String>() ? converted : default_to_s(value);
}

}  // namespace shinku
