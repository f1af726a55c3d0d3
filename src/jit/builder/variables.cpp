// Variables of every kind, constants, and the frame's own state.
#include <algorithm>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "runtime/modules/module.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/symbol.h"

namespace shinku::jit {

namespace {

Block* block_of_chain(Env* env) { return env ? env->outermost()->block.get() : nullptr; }

Place place_of(IvarAccess access, Symbol name) {
  return places::at(Place::Kind::ivar, access.word_offset() * sizeof(Value), name.id);
}

bool reads_alike(IvarAccess left, IvarAccess right) {
  return left.is_absent() == right.is_absent() && left.is_inline() == right.is_inline() &&
         left.word_offset() == right.word_offset();
}

// Adding a variable to the overflow buffer may have to grow it.
bool can_write_in_place(IvarAccess access) { return access.is_inline() || !access.adds_variable(); }

}  // namespace

void Builder::open_env() {
  Function* function = frame_->function;
  uint64_t header = header_bits(CellType::env, 0, frame_->is_lambda ? Env::lambda_flag : 0);
  Node* env = allocate(header, sizeof(Env) + function->env_slot_count * sizeof(Value));
  constexpr uint16_t reflective = FunctionImage::exposes_binding | FunctionImage::uses_special_variables;
  env->is_pinned = function->image->has(reflective);
  set_fixed_field(env, places::env_parent, frame_->env);
  set_fixed_field(env, places::env_function, constant(function));
  if (frame_->env == no_block()) {
    set_fixed_field(env, places::env_block, frame_->passed_block);
  } else if (may_be(frame_->env->type, types::false_value)) {
    Node* own_block = select(
        has_type(frame_->env, types::false_value), [&] { return frame_->passed_block; }, [&] { return no_block(); });
    set_fixed_field(env, places::env_block, own_block);
  }
  for (size_t slot = 0; slot < function->env_slot_count; slot++) store(env, places::variable(slot), nil());
  frame_->env = env;
}

Node* Builder::env_at(size_t depth) {
  Node* env = frame_->env;
  for (; depth > 0; depth--) env = fixed_field(env, places::env_parent, types::object);
  return env;
}

Node* Builder::method_block() {
  const FunctionImage* image = frame_->function->image;
  if (image->kind == FunctionKind::method) return frame_->passed_block;
  size_t env_count = 0;
  for (;; image = &frame_->function->unit->image->functions[image->parent]) {
    env_count += image->has(FunctionImage::has_env) ? 1 : 0;
    if (image->kind != FunctionKind::block) break;
  }
  constexpr Type block_type = types::object | types::false_value;
  if (image->kind == FunctionKind::eval) return call_c(Op::call_reading, block_of_chain, {frame_->env}, block_type);
  return env_count == 0 ? frame_->passed_block : fixed_field(env_at(env_count - 1), places::env_block, block_type);
}

void Builder::build_get_env(Dst to, Small depth, Small slot) {
  Node* env = env_at(depth.value);
  Node* value = read_variable(env, [&] { return load(env, places::variable(slot.value)); });
  // The core library's sites have seen every class, so there a good guess beats the profile.
  auto latest = latest_variables_.find({env, slot.value});
  uint32_t shape_id =
      latest != latest_variables_.end() && frame_->function->is_core() ? likely_shape(latest->second) : 0;
  if (shape_id != 0) expect_shape(value, shape_id);
  if (latest != latest_variables_.end() && likely_lengths_.contains(latest->second))
    likely_lengths_[value] = likely_lengths_[latest->second];
  set(to, value);
}

void Builder::build_set_env(Small depth, Small slot, Src from) {
  Node* env = env_at(depth.value);
  claim(env, Access::write);
  store(env, places::variable(slot.value), latest_variables_[{env, slot.value}] = (*this)[from]);
}

Node* Builder::read_ivar(Node* object, IvarAccess access, Symbol name) {
  if (access.is_absent()) return nil();
  return load(access.is_inline() ? object : load(object, places::overflow), place_of(access, name));
}

void Builder::write_ivar(Node* object, IvarAccess access, Symbol name, Node* value) {
  store(access.is_inline() ? object : load(object, places::overflow), place_of(access, name), value);
  if (!access.adds_variable()) return;
  store(object, shape_place, fixnum(access.next_shape_id()));
  expect_shape(object, access.next_shape_id());
}

std::vector<IvarAccess> Builder::ivar_accesses(IvarSite site, Symbol name, bool writes, bool& needs_fallback) {
  const auto& cache = cache_at<IvarCache>(frame_->function->sites, site);
  std::vector<IvarAccess> accesses;
  for (size_t index = 0; index < (cache.history ? site_history_size : 1); index++) {
    IvarAccess access = cache.history ? IvarAccess(cache.history->slots()[index].bits()) : cache.latest;
    if (access && shape_at(access.shape_id()).klass) accesses.push_back(access);
  }
  bool is_megamorphic = cache.history && cache.history->has(CallCache::megamorphic_flag);
  needs_fallback = is_megamorphic || failures() > 1;
  uint32_t likely = failures() == 0 ? likely_shape(frame_->registers[0]) : 0;
  bool is_seen = std::ranges::count(accesses, likely, &IvarAccess::shape_id) != 0;
  if (is_seen || (is_megamorphic && likely != 0 && shape_at(likely).klass->allocator == allocate_object)) {
    if (IvarAccess access = (writes ? IvarAccess::for_writing : IvarAccess::for_reading)(likely, name)) {
      accesses = {access};
      needs_fallback = false;
    }
  }
  auto is_guarded = [](IvarAccess access) { return has_guarded_ivars(shape_at(access.shape_id()).klass); };
  needs_fallback |= std::erase_if(accesses, is_guarded) != 0;
  if (writes) needs_fallback |= std::erase_if(accesses, std::not_fn(can_write_in_place)) != 0;
  if (accesses.empty() && !needs_fallback) needs_fallback = ractors_exist || !skip_as_unreached();
  return accesses;
}

void Builder::build_get_ivar(Dst to, Name operand, IvarSite site) {
  Node* self = frame_->registers[0];
  Symbol name = frame_->function->ivar_name(operand.index);
  bool needs_fallback = false;
  std::vector<IvarAccess> accesses = ivar_accesses(site, name, false, needs_fallback);
  std::vector<Case> cases;
  while (!accesses.empty()) {
    IvarAccess first = accesses[0];
    std::vector<uint32_t> shape_ids;
    std::erase_if(accesses, [&](IvarAccess each) {
      return reads_alike(each, first) && shape_ids.emplace_back(each.shape_id()) != 0;
    });
    cases.emplace_back([=, this] { return require_any_shape(self, shape_ids), read_ivar(self, first, name); });
  }
  Case generally = [&] {
    if (ractors_exist) return call_c(Op::call, get_ivar_at, at_instruction({self}));
    auto* read = +[](Value object, Value variable) { return get_ivar_or_nil(object, variable.as_symbol()); };
    return call_c(Op::call_reading, read, {self, constant(name)});
  };
  // Knowing that it is a cell spares the claims their tests.
  if (graph_.claims_objects && failures() == 0) require(has_type(self, types::cell));
  set(to, read_variable(self, [&] { return choose(cases, needs_fallback ? generally : Case()); }));
}

void Builder::build_set_ivar(Name operand, Src from, IvarSite site) {
  Node* self = frame_->registers[0];
  Node* value = (*this)[from];
  Symbol name = frame_->function->ivar_name(operand.index);
  bool needs_fallback = false;
  std::vector<Case> cases;
  for (IvarAccess access : ivar_accesses(site, name, true, needs_fallback)) {
    cases.emplace_back([=, this] {
      require(has_type(self, types::cell));
      claim(self, Access::write);
      require_shape(self, access.shape_id());
      write_ivar(self, access, name, value);
      return value;
    });
  }
  Case generally = [&] {
    ractors_exist ? call_c(Op::call, set_ivar_at, at_instruction({self, value}))
                  : call_c(Op::call, assign_ivar, {self, constant(name), value});
    return value;
  };
  choose(cases, needs_fallback ? generally : Case());
}

void Builder::build_get_global(Dst to, Name, ValueSite site) {
  auto* global = (*this)[site].as<Global>();
  if (!global && skip_as_unreached()) return;
  if (!global || !global->is_valid() || global->value->is_undefined()) {
    if (global && !global->getter && intent() != Intent::none) claim(constant(global), Access::update);
    return set(to, call_c(Op::call, get_global_at, at_instruction()));
  }
  depend_on(global);
  set(to, read_variable(constant(global), [&] { return load(constant(global), places::global); }));
}

void Builder::build_set_global(Name, Src from, ValueSite site) {
  auto* global = (*this)[site].as<Global>();
  if (!global && skip_as_unreached()) return;
  if (global && global->is_valid()) {
    depend_on(global);
    claim(constant(global), Access::write);
    store(constant(global), places::global, (*this)[from]);
  } else {
    call_c(Op::call, set_global_at, at_instruction({(*this)[from]}));
  }
}

void Builder::read_constant(Dst to, ValueSite site, Node* key, const Case& generally) {
  auto* cache = (*this)[site].as<ConstantCache>();
  if (!cache || !cache->watchpoint->is_valid()) return skip_as_unreached() ? void() : set(to, generally());
  if (cache->key.is_undefined()) return set(to, generally());  // Only the main Ractor may read it.
  Case cached = [&] {
    require(is_equal(key, constant(cache->key)));
    depend_on(cache->watchpoint);
    return constant(cache->value);
  };
  set(to, choose({cached}, failures() > 0 || cache->has(ConstantCache::varying_key_flag) ? generally : Case()));
}

void Builder::build_get_constant(Dst to, Name, ValueSite site) {
  Node* scope = fixed_field(frame_->context, places::context_cref);
  if (scope->is_constant()) scope = constant(constant_scope_of(value_of(scope).as<Cref>()));
  read_constant(to, site, scope, [&] { return call_c(Op::call, get_constant_at, at_instruction({frame_->context})); });
}

void Builder::build_get_scoped_constant(Dst to, Src scope, Name, ValueSite site) {
  read_constant(to, site, (*this)[scope],
                [&] { return call_c(Op::call, get_scoped_constant_at, at_instruction({(*this)[scope]})); });
}

void Builder::build_load_context(Dst context) { set(context, frame_->context); }
void Builder::build_load_env(Dst env) { set(env, frame_->env); }
void Builder::build_load_function(Dst function, Child, ValueSite) {
  set(function, constant(child_function_at(frame_->function, instruction())));
}
void Builder::build_load_block(Dst block) { set(block, method_block()); }
void Builder::build_load_passed_block(Dst block) { set(block, frame_->passed_block); }

Node* Builder::make_block(Node* code, Node* env, Node* self, Node* context, uint8_t flags) {
  Node* block = add(Op::stack_block, types::object, {}, static_cast<int64_t>(header_bits(CellType::block, 0, flags)));
  set_fixed_field(block, places::block_code, code);
  set_fixed_field(block, places::block_env, env);
  set_fixed_field(block, places::block_self, self);
  set_fixed_field(block, places::block_context, context);
  return block;
}

void Builder::build_make_block(Dst to, BlockStorage, Child, ValueSite site) {
  if ((*this)[site].is_false() && skip_as_unreached()) return;
  Node* function = constant(child_function_at(frame_->function, instruction()));
  Node* block = make_block(function, frame_->env, frame_->registers[0], frame_->context);
  block_homes_[block] = frame_;
  set(to, block);
}

void Builder::build_to_block(Dst to, Src operand, ValueSite site) {
  Node* value = (*this)[operand];
  if (value->op == Op::block_to_proc) return set(to, value->inputs[0]);
  if (value == nil()) return set(to, no_block());
  auto* seen = (*this)[site].as<Block>();
  // With a context, it depends on refinements.
  if (seen && !seen->context && symbol_of_block(seen) && value == constant(seen->self)) {
    CallRecord* record = lookup(shapes::symbol, "to_proc"_sym);
    if (record && record->method->is_core()) return set(to, constant(seen));
  }
  Case of_proc = [&] {
    require_shape(value, shapes::proc);
    return fixed_field(value, places::proc_block, types::object);
  };
  Case generally = [&] {
    return call_c(Op::call, to_block_at, at_instruction({value, frame_->context}), types::object | types::false_value);
  };
  set(to, choose({of_proc}, failures() > 0 || seen ? generally : Case()));
}

void Builder::build_to_proc(Dst proc, Src operand) {
  Node* block = (*this)[operand];
  if (block == no_block()) return set(proc, nil());
  Node* made = add(Op::block_to_proc,
                   types::object | (may_be(block->type, types::false_value) ? types::nil : types::none), {block});
  set(proc, made);
}

}  // namespace shinku::jit
