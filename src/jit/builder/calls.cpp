// Finding what a call reaches, and calling it.
#include <algorithm>
#include <utility>

#include "jit/builder/builder.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/module.h"
#include "runtime/threads/ractor.h"

namespace shinku::jit {

namespace {

Value raise_without_block() { return raise_no_block(); }

// With more receivers than this, a builtin gains less from knowing which it has than the copies cost.
constexpr size_t most_copies_of_builtin = 3;

// Whether one copy of the call serves both.
bool calls_alike(const CallRecord* left, const CallRecord* right, size_t record_count) {
  if (left->method != right->method) return false;
  if (left->shortcut != Shortcut::none || right->shortcut != Shortcut::none)
    return left->shortcut == right->shortcut && left->word_offset == right->word_offset;
  MethodKind kind = left->method->kind;
  return kind == MethodKind::ruby || kind == MethodKind::block ||
         (kind == MethodKind::builtin && record_count > most_copies_of_builtin);
}

}  // namespace

const GeneralCall* Builder::keep_call(const CallPoint& point, uint32_t info) {
  return &code_->general_calls.emplace_front(GeneralCall{point.name(), {info}, point});
}

Node* Builder::call_generally(const CallPoint& point, const Call& given) {
  bool catches_break = point.flags.has(CallFlags::catches_break);
  const Call& call = catches_break ? *frame_->breaking_call : given;
  bool is_ready = !catches_break && (call.is_spread || !point.flags.has(CallFlags::splat | CallFlags::keyword_hash));
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(call, nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {address(keep_call(point, info)), call.block, frame_->context, frame_->registers[0]});
  if (catches_break) {
    inputs.push_back(frame_->env);
    return call_c(Op::call, call_catching_break, inputs, types::any, slot_count);
  }
  bool is_operator = info_at(point.pc).op.has_value();
  auto* function = is_ready && !is_operator ? call_spread : call_as_written;
  if (is_ready && is_megamorphic(point.cache())) {
    function = point.flags.has(CallFlags::super_call) ? super_any_shape
               : is_operator                          ? operate_on_any_shape
                                                      : call_any_shape;
  }
  return call_c(Op::call, function, inputs, types::any, slot_count);
}

Node* Builder::call_entry(Method* method, const Call& call) {
  // The interpreter would have to finish the frame after each `break`.
  if (frame_->breaking_block && !call.replacement)
    return call_generally(call_point_at(frame_->function, instruction()), call);
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(call, method->kind == MethodKind::ruby ? method->function() : nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {word(info), constant(method), call.block});
  if (method->kind != MethodKind::ruby)
    return add_call(Op::call, reinterpret_cast<uintptr_t>(method->entry), inputs, types::any, slot_count,
                    call.replacement);
  Node* node = add_call(Op::call_entry, reinterpret_cast<uintptr_t>(method->entry_word()), inputs, types::any,
                        slot_count, call.replacement);
  node->calls_walker = method->function()->walks_objects();
  return node;
}

Node* Builder::invoke_block(Node* block, const Call& given) {
  Call call = given;
  call.receiver = fixed_field(block, places::block_self);
  if (Function* function = function_of_block(block)) {
    Activation callee{function, fixed_field(block, places::block_context), fixed_field(block, places::block_env),
                      call.block};
    callee.running_block = block;
    callee.is_lambda = block->is_constant() ? value_of(block).as<Block>()->is_lambda()
                                            : block->op == Op::stack_block &&
                                                  std::bit_cast<Cell>(block->immediate).has(Block::lambda_flag);
    if (Node* result = try_inlining(std::move(callee), call)) return result;
  }
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(call, nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {word(info), block, call.block});
  return add_call(Op::call_block, 0, inputs, types::any, slot_count, call.replacement);
}

// Null unless the variable is in a slot.
Node* Builder::access_attribute(Method* method, const Call& call) {
  bool reads = method->kind == MethodKind::attr_reader;
  if (call.shape_id == 0 || call.keywords || call.arguments.size() != (reads ? 0 : 1)) return nullptr;
  if (has_guarded_ivars(shape_at(call.shape_id).klass)) return nullptr;
  Symbol name = method->payload->as_symbol();
  IvarAccess access = IvarAccess::for_reading(call.shape_id, name);
  if (!access || (!reads && (access.is_absent() || (call.shape_id & 1) != 0))) return nullptr;
  claim_receiver(call, reads ? Access::read : Access::write);
  if (reads) return read_ivar(call.receiver, access, name);
  write_ivar(call.receiver, access, name, call.arguments[0]);
  return call.arguments[0];
}

Node* Builder::call_intrinsic(Method* method, const Case& intrinsic, const Call& call) {
  Case directly = [&] { return call_entry(method, call); };
  if (!intrinsic) return directly();
  Case attempt = [&] {
    Node* result = intrinsic();
    return result ? result : directly();
  };
  return choose({attempt}, failures() > 0 ? directly : Case());
}

Node* Builder::invoke(Method* method, const Call& call) {
  if (!block_) return nil();
  effect_count_++;
  Node* result = nullptr;
  switch (method->kind) {
    case MethodKind::ruby:
      result = try_inlining({method->function(), constant(method), no_block(), call.block}, call);
      break;
    case MethodKind::attr_reader:
    case MethodKind::attr_writer: result = access_attribute(method, call); break;
    case MethodKind::block:
      if (ractors_exist && !is_callable_anywhere(method->payload->as<Block>())) break;
      if (Function* function = method->function()) {
        Node* env = constant(method->payload->as<Block>()->env);
        result = invoke_block(make_block(constant(function), env, call.receiver, constant(method), Block::lambda_flag),
                              call);
      }
      break;
    default: return call_intrinsic(method, intrinsic_for(*this, method, call), call);
  }
  return result ? result : call_entry(method, call);
}

CallRecord* Builder::lookup(uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id, name, after);
  return record->method ? lookup_any(shape_id, name, after) : nullptr;
}

CallRecord* Builder::lookup_any(uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id, name, after);
  if (record->is_refined) return nullptr;
  depend_on(record);
  return record;
}

bool Builder::add_method_cases(std::vector<Case>& cases, const CallPoint& point, const Call& call,
                               const Method* after) {
  Node* receiver = call.receiver;
  const Method* key = after ? after : point.caller();
  std::vector<CallRecord*> records = records_in(point.cache());
  std::erase_if(records, [key](const CallRecord* record) { return record->after != key; });
  bool is_covered = !is_megamorphic(point.cache());
  uint32_t likely = failures() == 0 || receiver->is_constant() ? likely_shape(receiver) : certain_shape(receiver);
  bool is_seen =
      std::ranges::any_of(records, [=](const CallRecord* record) { return record->receiver_shape_id() == likely; });
  if (likely != 0 && (is_seen || (!is_covered && !after))) {
    CallRecord* record = record_for_shape(likely, after ? after->original_name : point.name(), key);
    if (is_cacheable(point, record)) {
      records = {record};
      is_covered = true;
    }
  }
  if (!is_covered) return false;
  std::vector<std::vector<CallRecord*>> groups;
  for (CallRecord* record : records) {
    auto group =
        std::ranges::find_if(groups, [&](const auto& each) { return calls_alike(each[0], record, records.size()); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(record);
  }
  for (const std::vector<CallRecord*>& group : groups) {
    cases.emplace_back([this, group, receiver, &call, rival_count = groups.size() - 1] {
      std::vector<uint32_t> shape_ids;
      for (CallRecord* record : group) {
        depend_on(record);
        shape_ids.push_back(record->receiver_shape_id());
      }
      // Nothing changes which class answers for an object that has its own.
      Method* method = group[0]->method;
      bool is_settled = receiver->is_constant() && value_of(receiver).is_cell() && group[0]->klass->is_singleton() &&
                        dispatch_class_of(value_of(receiver)) == group[0]->klass &&
                        method->kind != MethodKind::attr_reader && method->kind != MethodKind::attr_writer;
      if (!is_settled) require_any_shape(receiver, shape_ids);
      Call specific = call;
      specific.rival_count = rival_count;
      if (group.size() == 1 || group[0]->word_offset != 0) specific.shape_id = shape_ids[0];
      if (group.size() > 1 && specific.shape_id != 0) specific.sibling_shape_ids = shape_ids;
      if (group.size() == 1) expect_shape(receiver, shape_ids[0]);
      return invoke(method, specific);
    });
  }
  return true;
}

Node* Builder::dispatch(const CallPoint& point, const Call& call) {
  const CallCache& cache = point.cache();
  if (!call.is_spread && point.flags.has(CallFlags::splat | CallFlags::keyword_hash))
    return dispatch_spread(point, call);
  if (point.flags.has(CallFlags::yield_call)) {
    Case given = [&] {
      return require(!has_type(call.receiver, types::false_value)), invoke_block(call.receiver, call);
    };
    return choose({given}, failures() > 0 ? Case([&] { return call_generally(point, call); }) : Case());
  }
  if (records_in(cache).empty() && !is_megamorphic(cache))
    return skip_as_unreached() ? nil() : call_generally(point, call);
  const Method* after = nullptr;
  if (point.flags.has(CallFlags::super_call)) {
    Node* running = fixed_field(frame_->context, places::context_method);
    after = running->is_constant()            ? value_of(running).as<Method>()
            : cache.latest && failures() == 0 ? cache.latest->after
                                              : nullptr;
    if (!after) return call_generally(point, call);
    require(is_equal(running, constant(after)));
  }
  std::vector<Case> cases;
  bool needs_fallback = !add_method_cases(cases, point, call, after) || cases.empty() || failures() > 1;
  return choose(cases, needs_fallback ? Case([&] { return call_generally(point, call); }) : Case());
}

void Builder::build_any_call(Dst result, const Call& call) {
  CallPoint point = call_point_at(frame_->function, instruction());
  if (intent() != Intent::none)
    claim_as_intended(call.receiver, call.arguments.empty() ? constant(point.name()) : call.arguments[0]);
  if (!point.flags.has(CallFlags::catches_break)) return set(result, dispatch(point, call));
  Activation& frame = *frame_;
  frame.breaking_block = call.block;
  frame.breaking_call = &call;
  // An exit from before the call only opens it again.
  store(frame.env, places::break_target, fixnum(Env::break_key(function_of_block(call.block))));
  Node* returned = dispatch(point, call);
  leave_to(frame.breaks, {returned});
  set(result, enter_with_result(frame.breaks));
  store(frame.env, places::break_target, fixnum(0));
  frame.breaking_block = nullptr;
}

void Builder::build_call(Dst result, Src receiver, Arguments arguments, Name, CallFlags, CallSite) {
  build_any_call(result, {(*this)[receiver], (*this)[arguments], no_block()});
}

void Builder::build_call_with_block(Dst result, Src receiver, Arguments arguments, Src block, Name, CallFlags,
                                    CallSite) {
  build_any_call(result, {(*this)[receiver], (*this)[arguments], (*this)[block]});
}

void Builder::build_call_general(Dst result, Src receiver, Arguments arguments, Src block, Name, CallFlags flags,
                                 CallSite, LiteralIndex, ValueSite) {
  Array* keywords =
      flags.has(CallFlags::keyword_names) ? call_point_at(frame_->function, instruction()).keyword_names() : nullptr;
  build_any_call(result, {(*this)[receiver], (*this)[arguments],
                          flags.has(CallFlags::has_block) ? (*this)[block] : no_block(), keywords});
}

void Builder::build_yield(Dst result, Src operand, Arguments arguments) {
  Node* block = (*this)[operand];
  Case given = [&] {
    return require(!has_type(block, types::false_value)), invoke_block(block, {nil(), (*this)[arguments], no_block()});
  };
  set(result,
      choose({given}, failures() > 0 ? Case([&] { return call_c(Op::call, raise_without_block, {}); }) : Case()));
}

Node* Builder::run_primitive(Arguments arguments, Node* block, Name name, ValueSite site) {
  if ((*this)[site].is_false() && skip_as_unreached()) return nil();
  Symbol symbol = frame_->function->unit->symbol(name.index);
  Method* method = find_primitive(symbol);
  if (!method) return exit(ExitReason::handover), nil();
  Call call{nil(), (*this)[arguments], block};
  if (method->kind != MethodKind::builtin) return invoke(method, call);
  if (!call.arguments.empty()) {
    call.receiver = call.arguments[0];
    call.arguments.erase(call.arguments.begin());
  }
  // A class variable's receiver is a Context, and its intrinsic knows the table.
  if (intent() != Intent::none && symbol == "syntax_ivar_defined?"_sym)
    claim_as_intended(call.receiver, call.arguments[0]);
  return call_intrinsic(method, intrinsic_for_primitive(*this, method, call), call);
}

void Builder::build_primitive(Dst result, Arguments arguments, Name name, ValueSite site) {
  set(result, run_primitive(arguments, no_block(), name, site));
}

void Builder::build_primitive_with_block(Dst result, Arguments arguments, Src block, Name name, ValueSite site) {
  set(result, run_primitive(arguments, (*this)[block], name, site));
}

}  // namespace shinku::jit
