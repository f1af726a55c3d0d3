#include "jit/builder/variables.h"

#include <algorithm>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "jit/builder/calls.h"
#include "jit/builder/claims.h"
#include "jit/builder/instructions.h"
#include "jit/builder/shape_sets.h"
#include "jit/builder/values.h"
#include "runtime/modules/module.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace {

Block* block_of_chain(Env* env) { return env ? env->outermost()->block.get() : nullptr; }

Place place_of(IvarAccess access, Symbol name) {
  return places::at(Place::Kind::ivar, access.word_offset() * sizeof(Value), name.id);
}

void fill_sets(const ShapeSets& sets, IvarAccess access) {
  for (const auto& set : sets) {
    if (set) set->offer(access);
  }
}

// Compiled code has claimed the object.
Value read_and_fill_sets(Value object, const ShapeSets* sets) {
  Symbol name = (*sets)[0]->meaning().name;
  IvarAccess access = object.is_cell() ? IvarAccess::for_reading(shape_id_of(object), name) : IvarAccess();
  if (!access) return get_ivar_or_nil(object, name);
  fill_sets(*sets, access);
  return access.is_absent() ? Value::nil() : access.read(object.as_cell());
}

Value write_and_fill_sets(Value object, const ShapeSets* sets, Value value) {
  Symbol name = (*sets)[0]->meaning().name;
  uint32_t shape_id = shape_id_of(object);
  TRY(assign_ivar(object, name, value));
  IvarAccess access = shape_id == shape_id_of(object) ? IvarAccess::for_reading(shape_id, name) : IvarAccess();
  if (access) fill_sets(*sets, access);
  return value;
}

// It takes the accesses that its cases cover. Null if it adds none.
template <class Use>
const ShapeSets* add_set_cases(Builder& b, std::vector<Case>& cases, IvarSite site, std::vector<IvarAccess>& accesses,
                               Symbol name, Access needed, Use use) {
  if (ractors_exist || accesses.size() < 2 || !is_megamorphic(cache_at<IvarCache>(b.frame->function->sites, site)))
    return nullptr;
  std::vector<IvarAccess> seen = accesses;
  std::erase_if(seen, [](IvarAccess each) { return each.adds_variable(); });
  auto meaning_of = [name](IvarAccess each) { return ShapeSet::Meaning::of(each, name); };
  const ShapeSets& sets = choose_sets(b, seen, meaning_of, [&](IvarAccess example, const ShapeSet& set) {
    b.explained(set.words(), StepKind::variable_set, {ShapeId{example.shape_id()}, name});
    std::erase_if(accesses, [&](IvarAccess each) { return each.place() == example.place() && !each.adds_variable(); });
    cases.emplace_back([&b, &set, example, needed, use] {
      Node* self = b.require_type(b.frame->registers[0], types::cell);
      if (needed == Access::write) {
        claim(b, self, needed);
        b.require(lacks_bits(b, b.load(self, places::marks), Cell::frozen_mark));
      }
      b.require(is_in_set(self, set));
      return use(example);
    });
  });
  return sets[0] ? b.explained(&sets, StepKind::sets, {sets[0], sets[1]}) : nullptr;
}

}  // namespace

void open_env(Builder& b) {
  Function* function = b.frame->function;
  uint64_t header = header_bits(CellType::env, 0, b.frame->is_lambda ? Env::lambda_flag : 0);
  Node* env = allocate(b, header, sizeof(Env) + function->env_slot_count * sizeof(Value));
  constexpr uint16_t reflective = FunctionImage::exposes_binding | FunctionImage::uses_special_variables;
  env->is_pinned = function->image->has(reflective);
  b.set_fixed_field(env, places::env_parent, b.frame->env);
  b.set_fixed_field(env, places::env_function, b.constant(function));
  if (b.frame->env == b.no_block()) {
    b.set_fixed_field(env, places::env_block, b.frame->passed_block);
  } else if (may_be(b.frame->env->type, types::false_value)) {
    Node* own_block = b.select(
        has_type(b.frame->env, types::false_value), [&] { return b.frame->passed_block; },
        [&] { return b.no_block(); });
    b.set_fixed_field(env, places::env_block, own_block);
  }
  for (size_t slot = 0; slot < function->env_slot_count; slot++) b.store(env, places::variable(slot), b.nil());
  b.frame->env = env;
}

static Node* env_at(Builder& b, size_t depth) {
  Node* env = b.frame->env;
  for (; depth > 0; depth--) env = b.fixed_field(env, places::env_parent, types::object);
  return env;
}

Node* method_block(Builder& b) {
  const FunctionImage* image = b.frame->function->image;
  if (image->kind == FunctionKind::method) return b.frame->passed_block;
  size_t env_count = 0;
  for (;; image = &b.frame->function->unit->image->functions[image->parent]) {
    env_count += image->has(FunctionImage::has_env) ? 1 : 0;
    if (image->kind != FunctionKind::block) break;
  }
  constexpr Type block_type = types::object | types::false_value;
  if (image->kind == FunctionKind::eval) return b.call_c(Op::call_reading, block_of_chain, {b.frame->env}, block_type);
  return env_count == 0 ? b.frame->passed_block
                        : b.fixed_field(env_at(b, env_count - 1), places::env_block, block_type);
}

void build_get_env(Builder& b, Dst to, Small depth, Small slot) {
  Node* env = env_at(b, depth.value);
  Node* value = read_variable(b, env, [&] { return b.load(env, places::variable(slot.value)); });
  // The core library's sites have seen every class, so there a good guess beats the profile.
  if (Node* latest = b.hints.latest_variable(env, slot.value)) {
    uint32_t shape_id = b.frame->function->is_core() ? b.hints.likely_shape(latest) : 0;
    if (shape_id != 0) b.hints.expect_shape(value, shape_id);
    if (std::optional<size_t> length = b.hints.likely_length(latest)) b.hints.expect_length(value, *length);
  }
  b.set(to, value);
}

void build_set_env(Builder& b, Small depth, Small slot, Src from) {
  Node* env = env_at(b, depth.value);
  claim(b, env, Access::write);
  b.store(env, places::variable(slot.value), b[from]);
  b.hints.note_variable(env, slot.value, b[from]);
}

Node* read_ivar(Builder& b, Node* object, IvarAccess access, Symbol name) {
  if (access.is_absent()) return b.nil();
  return b.load(access.is_inline() ? object : b.load(object, places::overflow), place_of(access, name));
}

void write_ivar(Builder& b, Node* object, IvarAccess access, Symbol name, Node* value) {
  b.store(access.is_inline() ? object : b.load(object, places::overflow), place_of(access, name), value);
  if (!access.adds_variable()) return;
  b.store(object, shape_place, b.graph.shape_id(access.next_shape_id()));
  b.hints.expect_shape(object, access.next_shape_id());
}

static std::vector<IvarAccess> ivar_accesses(Builder& b, IvarSite site, Symbol name, bool writes,
                                             bool& needs_fallback) {
  const auto& cache = cache_at<IvarCache>(b.frame->function->sites, site);
  std::vector<IvarAccess> accesses = accesses_in(cache);
  needs_fallback = is_megamorphic(cache) || b.failures() > 1;
  uint32_t likely = b.failures() == 0 ? b.hints.likely_shape(b.frame->registers[0]) : 0;
  bool is_seen = std::ranges::count(accesses, likely, &IvarAccess::shape_id) != 0;
  if (is_seen || (is_megamorphic(cache) && likely != 0 && shape_at(likely).klass->allocator == allocate_object)) {
    if (IvarAccess access = (writes ? IvarAccess::for_writing : IvarAccess::for_reading)(likely, name)) {
      accesses = {access};
      needs_fallback = false;
    }
  }
  auto is_guarded = [&](IvarAccess access) {
    return has_guarded_ivars(shape_at(access.shape_id()).klass) || !b.can_name(access.next_shape_id());
  };
  needs_fallback |= std::erase_if(accesses, is_guarded) != 0;
  if (writes) needs_fallback |= std::erase_if(accesses, std::not_fn(can_write_in_place)) != 0;
  if (accesses.empty() && !needs_fallback) needs_fallback = ractors_exist || !b.skip_as_unreached();
  return accesses;
}

void build_get_ivar(Builder& b, Dst to, Name operand, IvarSite site) {
  Node* self = b.frame->registers[0];
  Symbol name = b.frame->function->ivar_name(operand.index);
  bool needs_fallback = false;
  std::vector<IvarAccess> accesses = ivar_accesses(b, site, name, false, needs_fallback);
  std::vector<Case> cases;
  const ShapeSets* sets =
      add_set_cases(b, cases, site, accesses, name, Access::read,
                    [&b, self, name](IvarAccess access) { return read_ivar(b, self, access, name); });
  while (!accesses.empty()) {
    IvarAccess first = accesses[0];
    std::vector<uint32_t> shape_ids;
    std::erase_if(accesses, [&](IvarAccess each) {
      return each.place() == first.place() && shape_ids.emplace_back(each.shape_id()) != 0;
    });
    cases.emplace_back([=, &b] {
      b.require_any_shape(self, shape_ids);
      return read_ivar(b, self, first, name);
    });
  }
  Case generally = [&] {
    if (ractors_exist) return b.call_c(Op::call, get_ivar_at, b.at_instruction({self}));
    if (sets) return b.call_c(Op::call_reading, read_and_fill_sets, {self, b.address(sets)});
    auto* read = +[](Value object, Value variable) { return get_ivar_or_nil(object, variable.as_symbol()); };
    return b.call_c(Op::call_reading, read, {self, b.constant(name)});
  };
  // Knowing that it is a cell spares the claims their tests.
  if (b.graph.claims_objects && b.failures() == 0) b.require(has_type(self, types::cell));
  b.set(to, read_variable(b, self, [&] { return b.choose(cases, needs_fallback ? generally : Case()); }));
}

void build_set_ivar(Builder& b, Name operand, Src from, IvarSite site) {
  Node* self = b.frame->registers[0];
  Node* value = b[from];
  Symbol name = b.frame->function->ivar_name(operand.index);
  bool needs_fallback = false;
  std::vector<Case> cases;
  std::vector<IvarAccess> accesses = ivar_accesses(b, site, name, true, needs_fallback);
  auto write = [&b, self, name, value](IvarAccess access) {
    write_ivar(b, self, access, name, value);
    return value;
  };
  const ShapeSets* sets = add_set_cases(b, cases, site, accesses, name, Access::write, write);
  for (IvarAccess access : accesses) {
    cases.emplace_back([=, &b] {
      b.require(has_type(self, types::cell));
      claim(b, self, Access::write);
      b.require_shape(self, access.shape_id());
      return write(access);
    });
  }
  Case generally = [&] {
    if (ractors_exist) {
      b.call_c(Op::call, set_ivar_at, b.at_instruction({self, value}));
    } else if (sets) {
      b.call_c(Op::call, write_and_fill_sets, {self, b.address(sets), value});
    } else {
      b.call_c(Op::call, assign_ivar, {self, b.constant(name), value});
    }
    return value;
  };
  b.choose(cases, needs_fallback ? generally : Case());
}

void build_get_global(Builder& b, Dst to, Name, ValueSite site) {
  auto* global = b[site].as<Global>();
  if (!global && b.skip_as_unreached()) return;
  if (!global || !global->is_valid() || global->value->is_undefined()) {
    if (global && !global->getter && intent(b) != Intent::none) {
      b.record(StepKind::global, {global->name});
      claim(b, b.constant(global), Access::update);
    }
    return b.set(to, b.call_c(Op::call, get_global_at, b.at_instruction()));
  }
  b.depend_on(global);
  b.set(to, read_variable(b, b.constant(global), [&] { return b.load(b.constant(global), places::global); }));
}

void build_set_global(Builder& b, Name, Src from, ValueSite site) {
  auto* global = b[site].as<Global>();
  if (!global && b.skip_as_unreached()) return;
  if (global && global->is_valid()) {
    b.depend_on(global);
    claim(b, b.constant(global), Access::write);
    b.store(b.constant(global), places::global, b[from]);
  } else {
    b.call_c(Op::call, set_global_at, b.at_instruction({b[from]}));
  }
}

// The scope that the key is or is likely to be. False if there is no telling.
static Value likely_key(Builder& b, const Node* key, const ConstantCache* cache) {
  if (key->is_constant()) return value_of(key).is_cell() ? value_of(key) : Value();
  if (opcode_at(b.instruction()) == Opcode::get_scoped_constant) {
    auto* scope = cache->key.try_as<Module>();
    return scope && (!b.recorder || b.recorder->can_name(scope)) ? scope : nullptr;
  }
  // Any other context that is not known is that of the iterator's block.
  bool is_own = b.frame->context == b.root->context;
  Cref* scope = is_own ? b.request.occasion.scope : b.request.occasion.block_scope;
  if (scope) b.record(is_own ? StepKind::scope : StepKind::block_scope, {});
  return scope;
}

// The site's own cache, or else a new one. Null if the constant must be looked up each time.
static ConstantCache* current_cache(Builder& b, const Node* key, ConstantCache* cache) {
  if (!b.recorder && cache->watchpoint->is_valid()) return cache;
  Value scope = likely_key(b, key, cache);
  if (!scope.is<Module>() && !scope.is<Cref>()) return nullptr;
  if (!b.recorder) return settle_constant_at(b.frame->function, b.instruction(), scope);
  return b.recorder->try_step(StepKind::constant, {b.frame->function, scope}, b.frame->pc).try_as<ConstantCache>();
}

static Node* value_in(Builder& b, ConstantCache* cache) {
  if (!b.recorder) return b.constant(cache->value);
  Place place = places::fixed(offsetof(ConstantCache, value));
  Type type = broad_type_of(cache->value);
  Symbol name = b.frame->function->unit->symbol(find_operand<Name>(b.instruction())->index);
  bool may_be_data = may_be(type, types::fixnum | types::floating | types::symbol) && !b.recorder->may_fold(name);
  return may_be_data ? b.add(Op::load_fixed, type, {b.constant(cache)}, std::bit_cast<int64_t>(place))
                     : b.fixed_field(b.constant(cache), place);
}

static void read_constant(Builder& b, Dst to, ValueSite site, Node* key, const Case& generally) {
  auto* seen = b[site].as<ConstantCache>();
  // One that has just changed may well change again. A restored profile's cache has no key.
  bool is_known = seen && (b.recorder || seen->watchpoint->is_valid() || seen->key.is_nil());
  if (!is_known && b.skip_as_unreached()) return;
  ConstantCache* cache = is_known ? current_cache(b, key, seen) : nullptr;
  // With no key, only the main Ractor may read it.
  if (!cache || cache->key.is_undefined()) return b.set(to, generally());
  Case cached = [&] {
    b.require(is_equal(key, b.constant(cache->key)));
    b.depend_on(cache->watchpoint);
    return value_in(b, cache);
  };
  b.set(to, b.choose({cached}, b.failures() > 0 || seen->has(ConstantCache::varying_key_flag) ? generally : Case()));
}

void build_get_constant(Builder& b, Dst to, Name, ValueSite site) {
  Node* scope = b.fixed_field(b.frame->context, places::context_cref);
  if (scope->is_constant() && value_of(scope).as<Cref>()->has(Cref::from_block_eval)) {
    b.record(StepKind::constant_scope, {value_of(scope)});
    scope = b.constant(constant_scope_of(value_of(scope).as<Cref>()));
  }
  read_constant(b, to, site, scope,
                [&] { return b.call_c(Op::call, get_constant_at, b.at_instruction({b.frame->context})); });
}

void build_get_scoped_constant(Builder& b, Dst to, Src scope, Name, ValueSite site) {
  read_constant(b, to, site, b[scope],
                [&] { return b.call_c(Op::call, get_scoped_constant_at, b.at_instruction({b[scope]})); });
}

static Node* child_function(Builder& b, Child child) {
  b.record(StepKind::child, {b.frame->function}, child.index);
  return b.constant(child_function_at(b.frame->function, b.instruction()));
}

void build_load_context(Builder& b, Dst context) { b.set(context, b.frame->context); }

void build_load_env(Builder& b, Dst env) { b.set(env, b.frame->env); }

void build_load_function(Builder& b, Dst function, Child child, ValueSite) {
  b.set(function, child_function(b, child));
}
void build_load_block(Builder& b, Dst block) { b.set(block, method_block(b)); }

void build_load_passed_block(Builder& b, Dst block) { b.set(block, b.frame->passed_block); }

Node* make_block(Builder& b, Node* code, Node* env, Node* self, Node* context, uint8_t flags) {
  Node* block = b.add(Op::stack_block, types::object, {}, static_cast<int64_t>(header_bits(CellType::block, 0, flags)));
  b.set_fixed_field(block, places::block_code, code);
  b.set_fixed_field(block, places::block_env, env);
  b.set_fixed_field(block, places::block_self, self);
  b.set_fixed_field(block, places::block_context, context);
  return block;
}

void build_make_block(Builder& b, Dst to, BlockStorage, Child child, ValueSite site) {
  if (b[site].is_false() && b.skip_as_unreached()) return;
  Node* block = make_block(b, child_function(b, child), b.frame->env, b.frame->registers[0], b.frame->context);
  b.unwinder.note_block(block);
  b.set(to, block);
}

// The site may have seen another scope, or come from a training.
static void require_no_refinements(Builder& b) {
  Node* scope = b.fixed_field(b.frame->context, places::context_cref);
  b.require(has_type(b.fixed_field(scope, places::fixed(offsetof(Cref, refinements))), types::false_value));
}

void build_to_block(Builder& b, Dst to, Src operand, ValueSite site) {
  Node* value = b[operand];
  if (value->op == Op::block_to_proc) return b.set(to, value->inputs[0]);
  if (value == b.nil()) return b.set(to, b.no_block());
  Case generally = [&] {
    return b.call_c(Op::call, to_block_at, b.at_instruction({value, b.frame->context}),
                    types::object | types::false_value);
  };
  auto* seen = b[site].as<Block>();
  if (seen && !seen->context && symbol_of_block(seen) && value == b.constant(seen->self)) {
    CallRecord* record = lookup(b, shapes::symbol, "to_proc"_sym);
    if (record && record->method->is_core()) {
      Case unrefined = [&] {
        require_no_refinements(b);
        b.record(StepKind::symbol_block, {seen->self});
        return b.constant(seen);
      };
      return b.set(to, b.choose({unrefined}, b.failures() > 0 ? generally : Case()));
    }
  }
  Case of_proc = [&] {
    b.require_shape(value, shapes::proc);
    return b.fixed_field(value, places::proc_block, types::object);
  };
  b.set(to, b.choose({of_proc}, b.failures() > 0 || seen ? generally : Case()));
}

void build_to_proc(Builder& b, Dst proc, Src operand) {
  Node* block = b[operand];
  if (block == b.no_block()) return b.set(proc, b.nil());
  Node* made = b.add(Op::block_to_proc,
                     types::object | (may_be(block->type, types::false_value) ? types::nil : types::none), {block});
  b.set(proc, made);
}

}  // namespace shinku::jit
