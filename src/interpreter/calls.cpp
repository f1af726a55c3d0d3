#include "interpreter/calls.h"

#include <algorithm>

#include "interpreter/lone_array.h"
#include "interpreter/parameters.h"
#include "interpreter/unused_block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

constexpr size_t most_stack_arguments = 16;
constexpr uint16_t general_flags = CallFlags::splat | CallFlags::keyword_names | CallFlags::keyword_hash |
                                   CallFlags::super_call | CallFlags::yield_call;

bool lacks_keywords(Value keywords) { return keywords.is_nil() || keywords.as<Hash>()->size() == 0; }

std::span<Value> history_of(const CallCache& cache) { return {cache.history->slots(), site_history_size}; }

void ensure_history(const CallPoint& point) {
  if (point.cache().history) return;
  ValueBuffer* history = new_value_buffer(site_history_size);
  history->store(0, point.cache().latest);
  store_site(point.function, point.site.index + 1, history);
}

void remember(const CallPoint& point, CallRecord* record) {
  CallCache& cache = point.cache();
  if (cache.latest && cache.latest->is_valid()) ensure_history(point);
  store_site(point.function, point.site.index, record);
  if (!cache.history) return;
  for (size_t index = 0; index < site_history_size; index++) {
    auto* known = cache.history->slots()[index].as<CallRecord>();
    if (!known || !known->is_valid()) return cache.history->publish(index, record);
  }
  give_up_caching(point);
}

[[gnu::always_inline]] inline CallRecord* find_cached(const CallCache& cache, uint32_t shape_id, const Method* after) {
  auto matches = [&](CallRecord* record) {
    return record && record->receiver_shape_id() == shape_id && record->after == after;
  };
  if (matches(cache.latest)) return cache.latest;
  if (!cache.history) return nullptr;
  for (Value entry : history_of(cache)) {
    if (matches(entry.as<CallRecord>())) return entry.as<CallRecord>();
  }
  return nullptr;
}

// Null if the call must be looked up each time.
CallRecord* fill_cache(const CallPoint& point, Value receiver, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id_of(receiver), name, after);
  if (!is_cacheable(point, record)) {
    give_up_caching(point);
    return nullptr;
  }
  remember(point, record);
  return record;
}

// For a block of a module's method that runs with another self: the class of the method's own receiver.
Module* class_running(const Method* method, Value self) {
  walk_frames([&](const FrameView& frame) {
    if (frame.context == method && !frame.self.is_nil()) self = frame.self;
    return frame.context != method;
  });
  return class_of(self);
}

Value call_super(const CallPoint& point, CallArguments arguments, Block* block, Context* context) {
  Value self = arguments.slots[0];
  Method* method = context->method;
  if (!method || !method->defined_in) return raise(classes.no_method_error, "super called outside of method");
  if (point.flags.has(CallFlags::implicit_super) && method->kind == MethodKind::block) {
    return raise(classes.runtime_error,
                 "implicit argument passing of super from method defined by define_method() is not supported. "
                 "Specify all arguments explicitly.");
  }
  CallRecord* record = find_cached(point.cache(), shape_id_of(self), method);
  if (!record) {
    Module* owner = method->defined_in;
    if (!owner->is_class() && context != method && !owner->is_refinement() && !is_kind_of(self, owner))
      owner = class_running(method, self);
    if (owner->is_class() && !is_kind_of(self, owner)) {
      return raise(classes.type_error, "self has wrong type to call super in this context: ", class_of(self),
                   " (expected ", owner, ")");
    }
    if (owner->is_refinement()) {
      give_up_caching(point);
    } else if (is_megamorphic(point.cache())) {
      record = record_for_shape(shape_id_of(self), method->original_name, method);
      if (!is_cacheable(point, record)) record = nullptr;
    } else {
      record = fill_cache(point, self, method->original_name, method);
    }
  }
  Method* target = record ? record->method : find_super_method(dispatch_class_of(self), method, context->cref);
  if (target) return invoke(target, self, arguments, block);
  return call_method_missing(self, method->original_name, arguments, block, MissingReason::super_call);
}

[[gnu::always_inline]] inline Value dispatch(const CallPoint& point, CallArguments arguments, Block* block,
                                             Context* context, Value self) {
  Value receiver = arguments.slots[0];
  CallRecord* record = nullptr;
  if (is_megamorphic(point.cache())) {
    record = record_for_shape(shape_id_of(receiver), point.name(), point.caller());
    if (!record->is_public && !is_cacheable(point, record)) record = nullptr;
  } else if (record = find_cached(point.cache(), shape_id_of(receiver), point.caller()); !record) {
    record = fill_cache(point, receiver, point.name(), point.caller());
    if (record && block) TRY(warn_of_unused_block(point, record->method, block));
  }
  if (record) return call_record(record, arguments, block);
  return send(receiver, point.name(), arguments, block, {point.flags.bits, self, context->cref});
}

[[gnu::always_inline]] inline void copy_arguments(Values arguments, Value* slots) {
  for (size_t index = 0; index < arguments.size(); index++) {
    slots[index + 1] = arguments[index];
    asm("");  // A call to memcpy would cost more than these few words.
  }
}

[[gnu::always_inline]] inline CallArguments spread(const CallPoint& point, Value* slots, Value* room) {
  Values positional = slots[1].as<Array>()->elements();
  Hash* keywords = point.flags.has(CallFlags::keyword_hash) ? slots[2].try_as<Hash>() : nullptr;
  if (!point.flags.has(CallFlags::keyword_hash) && point.flags.has(CallFlags::ends_in_splat) && !positional.empty()) {
    auto* last = positional.back().try_as<Hash>();
    if (last && last->has(Hash::ruby2_keywords_flag)) {
      keywords = copy_hash(last);
      positional = positional.first(positional.size() - 1);
    }
  }
  CallArguments arguments{room, {static_cast<uint32_t>(positional.size())}};
  if (positional.size() > most_stack_arguments) {
    arguments = make_arguments(positional, keywords);
  } else {
    copy_arguments(positional, room);
    if (keywords && keywords->size() > 0) {
      room[positional.size() + 1] = keywords;
      arguments.info.bits = (arguments.info.bits + 1) | CallInfo::keyword_hash;
    }
  }
  arguments.slots[0] = slots[0];
  return arguments;
}

// It is wrapped in another, for the block to spread.
[[gnu::noinline]] void protect_lone_array(const CallPoint& point, Value* slots, Context* context) {
  const Block* block = nullptr;
  if (point.flags.has(CallFlags::yield_call)) {
    if (!slots[0].is_false()) block = slots[0].as<Block>();
  } else if (const Method* method = target_at(point, slots[0], context); method && method->entry == call_proc) {
    block = slots[0].as<Proc>()->block;
  }
  if (!block || !block->function() || block->is_lambda()) return;
  const ParametersImage& parameters = block->function()->image->parameters;
  bool is_simple = parameters.registers() == parameters.required &&
                   !parameters.has(ParametersImage::has_block | ParametersImage::refuses_keywords);
  if (!is_simple && spreads_lone_array(parameters)) slots[1] = array_of(slots[1]);
}

[[gnu::noinline]] Value call_generally(const CallPoint& point, Value* slots, Block* block, Context* context,
                                       Value self) {
  Value room[most_stack_arguments + 2];
  CallArguments arguments{slots, {point.count}};
  bool dropped_marked_hash = false;
  if (point.flags.has(CallFlags::splat)) {
    size_t given = slots[1].as<Array>()->size();
    if (given >= CallInfo::count_mask / 2) return raise_stack_overflow();
    arguments = spread(point, slots, room);
    dropped_marked_hash = arguments.count() < given;
  } else if (point.flags.has(CallFlags::keyword_names)) {
    slots[point.count + 1] = point.keyword_names();
    arguments.info.bits |= CallInfo::keyword_names;
  } else if (point.flags.has(CallFlags::keyword_hash)) {
    bool is_empty = lacks_keywords(slots[point.count]);
    arguments.info.bits = is_empty ? point.count - 1U : point.count | CallInfo::keyword_hash;
  }
  if (arguments.info.bits == 1 && arguments.slots[1].is<Array>() && (dropped_marked_hash || may_keep_lone_array(point)))
    protect_lone_array(point, arguments.slots, context);
  return dispatch_at(point, arguments, block, context, self);
}

// A plain super or splat whose site knows the receiver needs little of that.
[[gnu::noinline]] Value call_with_flags(const CallPoint& point, Value* slots, Block* block, Context* context,
                                        Value self) {
  uint16_t kind = point.flags.bits & general_flags;
  CallRecord* record = point.cache().latest;
  if (!record || record->receiver_shape_id() != shape_id_of(slots[0]))
    return call_generally(point, slots, block, context, self);
  if (kind == CallFlags::super_call && record->after == context->method && context->method->kind == MethodKind::ruby) {
    return (*record->entry)(slots, {point.count}, record->method, block);
  }
  if (kind == (CallFlags::splat | CallFlags::keyword_hash) && slots[2].is_nil()) kind = CallFlags::splat;
  if (kind != CallFlags::splat) return call_generally(point, slots, block, context, self);
  Values given = slots[1].as<Array>()->elements();
  if (given.size() > most_stack_arguments || (!given.empty() && given.back().is<Hash>()) ||
      (record->shortcut == Shortcut::call_proc && given.size() == 1 && given[0].is<Array>())) {
    return call_generally(point, slots, block, context, self);
  }
  Value room[most_stack_arguments + 1];
  room[0] = slots[0];
  copy_arguments(given, room);
  return (*record->entry)(room, {static_cast<uint32_t>(given.size())}, record->method, block);
}

// The operands after the name, in an instruction whose operands start as these do.
template <class... Leading>
CallPoint decode_call(Function* function, const Code* pc) {
  const Code* at = pc + OperandList<void(Dst, Src)>::length;
  auto arguments = read_operand<Arguments>(at);
  (read_operand<Leading>(at), ...);
  auto name = read_operand<Name>(at);
  auto flags = read_operand<CallFlags>(at);
  return {function, pc, read_operand<CallSite>(at), name.index, flags, arguments.count};
}

}  // namespace

bool is_cacheable(const CallPoint& point, const CallRecord* record) {
  if (!record->method || record->is_refined) return false;
  bool takes_one = record->shortcut == Shortcut::write_slot || record->shortcut == Shortcut::identical;
  bool takes_any = record->shortcut == Shortcut::none || record->shortcut == Shortcut::call_proc ||
                   point.flags.has(CallFlags::splat | CallFlags::keyword_hash);
  if (!takes_any && point.count != (takes_one ? 1 : 0)) return false;
  return point.flags.has(CallFlags::super_call) || is_visible(record->method, {.flags = point.flags.bits});
}

void give_up_caching(const CallPoint& point) {
  ensure_history(point);
  point.cache().history->set_flag(CallCache::megamorphic_flag);
}

void expect_receiver(const CallPoint& point, uint32_t shape_id, const Method* running) {
  bool is_super = point.flags.has(CallFlags::super_call);
  if (is_super && (!running || !running->defined_in || running->defined_in->is_refinement() ||
                   !has_ancestor(shape_at(shape_id).klass, running->defined_in)))
    return;
  const Method* after = is_super ? running : point.caller();
  if (find_cached(point.cache(), shape_id, after)) return;
  CallRecord* record = record_for_shape(shape_id, is_super ? running->original_name : point.name(), after);
  if (is_cacheable(point, record)) remember(point, record);
}

bool is_megamorphic(const CallCache& cache) { return cache.history && cache.history->has(CallCache::megamorphic_flag); }

CallPoint call_point_at(Function* function, const Code* pc) {
  if (opcode_at(pc) == Opcode::call) return decode_call<>(function, pc);
  if (opcode_at(pc) == Opcode::call_with_block || opcode_at(pc) == Opcode::call_general) {
    return decode_call<Src>(function, pc);
  }
  const InstructionInfo& info = info_at(pc);
  const Code* last = pc + info.length - sizeof(CallSite) / sizeof(Code);
  CallPoint point{function, pc, read_operand<CallSite>(last), no_index, {}, 0};
  if (!info.op || info.op == Operator::case_equal) point.flags.bits = CallFlags::allows_private;
  if (function->is_core()) point.flags.bits |= CallFlags::original;
  if (info.op && info.op != Operator::logical_not) point.count = info.op == Operator::index_set ? 2 : 1;
  return point;
}

Symbol CallPoint::name() const {
  if (name_index != no_index) return function->unit->symbol(name_index);
  std::optional<Operator> op = info_at(pc).op;
  if (!op) return "to_s"_sym;
  static constinit Symbol names[operator_count];
  Symbol& name = names[static_cast<size_t>(*op)];
  return name ? name : name = intern(operator_methods[static_cast<size_t>(*op)]);
}

Array* CallPoint::keyword_names() const {
  const Code* at = pc + info_at(pc).length - (sizeof(LiteralIndex) + sizeof(ValueSite)) / sizeof(Code);
  auto literal = read_operand<LiteralIndex>(at);
  uint32_t index = read_operand<ValueSite>(at).index;
  if (function->sites[index].is_false()) store_site(function, index, function->unit->literal(literal.index));
  return function->sites[index].as<Array>();
}

Value call_at(const CallPoint& point, Value* slots, Block* block, Context* context, Value self) {
  if (!point.flags.has(general_flags)) return dispatch(point, {slots, {point.count}}, block, context, self);
  return call_with_flags(point, slots, block, context, self);
}

Value dispatch_at(const CallPoint& point, CallArguments arguments, Block* block, Context* context, Value self) {
  if (point.flags.has(CallFlags::super_call)) return call_super(point, arguments, block, context);
  if (!point.flags.has(CallFlags::yield_call)) return dispatch(point, arguments, block, context, self);
  Value callee = arguments.slots[0];
  return callee.is_false() ? raise_no_block() : call_block(callee.as<Block>(), arguments, block);
}

void note_spread(Value& seen, CallFlags flags, Values arguments) {
  int64_t bits =
      flags.has(CallFlags::keyword_hash) && !arguments.back().is_nil() ? int64_t{spread_profile::keywords} : 0;
  if (flags.has(CallFlags::splat)) {
    Values elements = arguments[0].as<Array>()->elements();
    bits |= elements.size() > spread_profile::longest ? spread_profile::longer : int64_t{1} << elements.size();
    auto* last = elements.empty() ? nullptr : elements.back().try_as<Hash>();
    if (last && last->has(Hash::ruby2_keywords_flag)) bits |= spread_profile::keywords;
  }
  Value all = Value::from_bits(seen.bits() | Value::fixnum(bits).bits());
  if (all != seen) seen = all;
}

Value operate_at(const CallPoint& point, Value* slots, Block*, Context* context, Value self) {
  const InstructionInfo& info = info_at(point.pc);
  if (has_fast_paths(point.function, *info.op)) {
    const Code* at = point.pc + info.length - (sizeof(Profile) + sizeof(CallSite)) / sizeof(Code);
    Value result = apply_operator(*info.op, slots, profile_at(point.function->sites, read_operand<Profile>(at)));
    if (!result.is_undefined()) return result;
  }
  return dispatch(point, {slots, {point.count}}, nullptr, context, self);
}

Method* target_at(const CallPoint& point, Value receiver, Context* context) {
  if (point.flags.has(CallFlags::yield_call)) return nullptr;
  Module* klass = dispatch_class_of(receiver);
  if (!point.flags.has(CallFlags::super_call)) return find_refined_method(klass, point.name(), context->cref);
  return context->method ? find_super_method(klass, context->method, context->cref) : nullptr;
}

void open_break_target(Env* env, const Block* block) { env->open_for_break(block->function()); }

Value close_break_target(Env* env, Value result) {
  env->close_for_break();
  const UnwindReason& reason = current.unwinding;
  return result.is_unwind() && reason.kind == UnwindKind::break_block && reason.target == env ? end_unwinding().value
                                                                                              : result;
}

Unwind raise_no_block() { return raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil()); }

Method* bind_primitive(Function* function, Name name, ValueSite site) {
  Symbol symbol = function->unit->symbol(name.index);
  Method* method = find_primitive(symbol);
  if (method) {
    store_site(function, site.index, method);
  } else {
    static_cast<void>(raise(classes.not_implemented_error, "no primitive ", symbol));
  }
  return method;
}

static Value make_lambda(Value, Block* block) { return new_proc(classes.proc, block, true); }

BUILTINS { define_primitive("lambda", make_lambda); }

}  // namespace shinku
