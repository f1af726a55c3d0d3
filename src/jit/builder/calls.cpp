// Finding what a call reaches, and calling it.
#include <algorithm>
#include <utility>

#include "jit/builder/builder.h"
#include "runtime/builtin.h"
#include "runtime/module.h"
#include "runtime/ractor.h"

namespace shinku::jit {

namespace {

Value call_point(Value* slots, const CallPoint* point, Block* block, Context* context, Value self) {
  return call_at(*point, slots, block, context, self);
}

Value operate_point(Value* slots, const CallPoint* point, Block* block, Context* context, Value self) {
  return operate_at(*point, slots, block, context, self);
}

Value call_catching_break(Value* slots, const CallPoint* point, Block* block, Context* context, Value self, Env* env) {
  open_break_target(env, block);
  return close_break_target(env, call_at(*point, slots, block, context, self));
}

Value raise_without_block() { return raise_no_block(); }

// Whether one copy of the call serves both.
bool calls_alike(const CallRecord* left, const CallRecord* right) {
  if (left->method != right->method) return false;
  if (left->shortcut == Shortcut::none) return left->method->kind == MethodKind::ruby;
  return left->shortcut == right->shortcut && left->word_offset == right->word_offset;
}

}  // namespace

const CallPoint* Builder::keep_call_point(const CallPoint& point) { return &code_->call_points.emplace_back(point); }

Node* Builder::call_generally(const CallPoint& point, const Call& call) {
  std::vector<Node*> inputs{call.receiver};
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {address(keep_call_point(point)), call.block, frame_->context, frame_->registers[0]});
  if (!point.flags.has(CallFlags::catches_break)) {
    return call_c(Op::call, info_at(point.pc).op ? operate_point : call_point, inputs, types::any, slot_count);
  }
  inputs.push_back(frame_->env);
  return call_c(Op::call, call_catching_break, inputs, types::any, slot_count);
}

// A function whose parameters are simple gets the absent ones too, which lets it skip binding them.
std::vector<Node*> Builder::slots_for(const Call& call, const Function* callee, uint32_t& info) {
  std::vector<Node*> slots{call.receiver};
  slots.insert(slots.end(), call.arguments.begin(), call.arguments.end());
  info = call.arguments.size();
  if (call.keywords) {
    slots.push_back(constant(call.keywords));
    info |= CallInfo::keyword_names;
  } else if (callee && callee->simple_call != UINT32_MAX && callee->image->parameters.post == 0) {
    for (; info >= callee->image->parameters.required && info < callee->simple_call; info++)
      slots.push_back(constant(Value::undefined()));
  }
  return slots;
}

Node* Builder::call_entry(Method* method, const Call& call) {
  // The interpreter would have to finish the frame after each `break`.
  if (frame_->breaking_block && !call.replacement)
    return call_generally(call_point_at(frame_->function, instruction()), *frame_->breaking_call);
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(call, method->kind == MethodKind::ruby ? method->function() : nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {word(info), constant(method), call.block});
  if (method->kind != MethodKind::ruby)
    return add_call(Op::call, reinterpret_cast<uintptr_t>(method->entry), inputs, types::any, slot_count,
                    call.replacement);
  return add_call(Op::call_entry, reinterpret_cast<uintptr_t>(method->entry_word()), inputs, types::any, slot_count,
                  call.replacement);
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
  if (reads) return read_ivar(call.receiver, access, name);
  write_ivar(call.receiver, access, name, call.arguments[0]);
  return call.arguments[0];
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
    default:
      if (frame_->facts->is_inspected && inspects_caller(method)) return exit(ExitReason::handover), nil();
      if (Case intrinsic = intrinsic_for(*this, method, call)) {
        result = choose({intrinsic}, failures() > 0 ? Case([&] { return call_entry(method, call); }) : Case());
      }
  }
  return result ? result : call_entry(method, call);
}

CallRecord* Builder::lookup(uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id, name, after);
  if (!record->method || record->is_refined) return nullptr;
  depend_on(record);
  return record;
}

bool Builder::add_method_cases(std::vector<Case>& cases, const CallPoint& point, const Call& call,
                               const Method* after) {
  Node* receiver = call.receiver;
  std::vector<CallRecord*> records = records_in(point.cache());
  std::erase_if(records, [after](const CallRecord* record) { return record->after != after; });
  bool is_covered = !is_megamorphic(point.cache());
  uint32_t likely = failures() == 0 || receiver->is_constant() ? likely_shape(receiver) : certain_shape(receiver);
  bool is_seen = std::ranges::count(records, likely, &CallRecord::shape_id) != 0;
  if (likely != 0 && (is_seen || (!is_covered && !after))) {
    CallRecord* record = record_for_shape(likely, after ? after->original_name : point.name(), after);
    if (is_cacheable(point, record)) {
      records = {record};
      is_covered = true;
    }
  }
  if (!is_covered) return false;
  std::vector<std::vector<CallRecord*>> groups;
  for (CallRecord* record : records) {
    auto group = std::ranges::find_if(groups, [&](const auto& each) { return calls_alike(each[0], record); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(record);
  }
  for (const std::vector<CallRecord*>& group : groups) {
    cases.emplace_back([this, group, receiver, &call, rival_count = groups.size() - 1] {
      std::vector<uint32_t> shape_ids;
      for (CallRecord* record : group) {
        depend_on(record);
        shape_ids.push_back(record->shape_id);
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
      if (group.size() == 1) likely_shapes_[receiver] = shape_ids[0];
      return invoke(method, specific);
    });
  }
  return true;
}

Node* Builder::dispatch(const CallPoint& point, const Call& call) {
  const CallCache& cache = point.cache();
  if (point.flags.has(CallFlags::yield_call)) return call_generally(point, call);
  if (records_in(cache).empty() && !is_megamorphic(cache))
    return skip_as_unreached() ? nil() : call_generally(point, call);
  if (point.flags.has(CallFlags::splat | CallFlags::keyword_hash)) return call_generally(point, call);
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
  if (sends_by_name(point) && call.block == no_block() && !frame_->function->is_core()) {
    Node* name = call.arguments[0];
    Node* inspects = name->type == types::symbol && name->is_constant()
                         ? constant(may_name_inspector(value_of(name)))
                         : call_c(Op::call_reading, may_name_inspector, {name}, types::boolean);
    guard(has_type(inspects, types::false_value), ExitReason::handover);
  }
  if (!point.flags.has(CallFlags::catches_break)) return set(result, dispatch(point, call));
  Activation& frame = *frame_;
  frame.breaking_block = call.block;
  frame.breaking_call = &call;
  // An exit from before the call only opens it again.
  store(frame.env, places::break_target, fixnum(function_of_block(call.block)->index + 1));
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
  Case directly = [&] { return call_entry(method, call); };
  Case intrinsic = intrinsic_for_primitive(*this, symbol, call);
  return intrinsic ? choose({intrinsic}, failures() > 0 ? directly : Case()) : directly();
}

void Builder::build_primitive(Dst result, Arguments arguments, Name name, ValueSite site) {
  set(result, run_primitive(arguments, no_block(), name, site));
}

void Builder::build_primitive_with_block(Dst result, Arguments arguments, Src block, Name name, ValueSite site) {
  set(result, run_primitive(arguments, (*this)[block], name, site));
}

}  // namespace shinku::jit
