#include "jit/builder/calls.h"

#include <algorithm>
#include <utility>

#include "jit/builder/arguments.h"
#include "jit/builder/builder.h"
#include "jit/builder/builtins.h"
#include "jit/builder/claims.h"
#include "jit/builder/instructions.h"
#include "jit/builder/shape_sets.h"
#include "jit/builder/variables.h"
#include "jit/entries.h"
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

const GeneralCall* keep_call(Builder& b, const CallPoint& point, uint32_t info, const ShapeSets& sets) {
  return b.explained(b.code->add_general_call(point, info, sets), StepKind::general_call,
                     {point.function, sets[0], sets[1]}, uint64_t{info} << 32 | (point.pc - point.function->code));
}

Node* call_generally(Builder& b, const CallPoint& point, const Call& given, const ShapeSets& sets) {
  bool catches_break = point.flags.has(CallFlags::catches_break);
  const Call& call = catches_break ? *b.frame->breaking_call : given;
  bool is_ready = !catches_break && (call.is_spread || !point.flags.has(CallFlags::splat | CallFlags::keyword_hash));
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(b, call, nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(),
                {b.address(keep_call(b, point, info, sets)), call.block, b.frame->context, b.frame->registers[0]});
  if (catches_break) {
    inputs.push_back(b.frame->env);
    return b.call_c(Op::call, call_catching_break, inputs, types::any, slot_count);
  }
  bool is_operator = info_at(point.pc).op.has_value();
  auto* function = is_ready && !is_operator ? call_spread : call_as_written;
  if (is_ready && (sets[0] || is_megamorphic(point.cache()))) {
    function = point.flags.has(CallFlags::super_call) ? super_any_shape
               : is_operator                          ? operate_on_any_shape
                                                      : call_any_shape;
  }
  return b.call_c(Op::call, function, inputs, types::any, slot_count);
}

static const Entry* entry_word_for(Builder& b, Method* method, const Node* block) {
  bool is_literal = block->op == Op::stack_block && !std::bit_cast<Cell>(block->immediate).has(Block::lambda_flag);
  Function* literal = is_literal ? b.function_of_block(block) : nullptr;
  if (!literal || !Tiers::of(method->function())->is_iterator)
    return b.explained(method->entry_word(), StepKind::entry_word, {method});
  return b.explained(iterator_entry_word(method->function(), literal), StepKind::iterator_entry, {method, literal});
}

Node* call_entry(Builder& b, Method* method, const Call& call) {
  // The interpreter would have to finish the frame after each `break`.
  if (b.frame->breaking_block && !call.replacement)
    return call_generally(b, call_point_at(b.frame->function, b.instruction()), call);
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(b, call, method->kind == MethodKind::ruby ? method->function() : nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {b.word(info), b.constant(method), call.block});
  if (method->kind != MethodKind::ruby)
    return b.add_call(Op::call, reinterpret_cast<uintptr_t>(method->entry), inputs, traits_of(method).result,
                      slot_count, call.replacement);
  Node* node = b.add_call(Op::call_entry, reinterpret_cast<uintptr_t>(entry_word_for(b, method, call.block)), inputs,
                          types::any, slot_count, call.replacement);
  node->calls_walker = method->function()->walks_objects();
  return node;
}

Node* invoke_block(Builder& b, Node* block, const Call& given) {
  Call call = given;
  call.receiver = b.fixed_field(block, places::block_self);
  if (Function* function = b.function_of_block(block)) {
    b.fixed_field(block, places::block_code);
    Activation callee{function, b.fixed_field(block, places::block_context), b.fixed_field(block, places::block_env),
                      call.block};
    callee.running_block = block;
    callee.is_lambda = block->is_constant() ? value_of(block).as<Block>()->is_lambda()
                                            : block->op == Op::stack_block &&
                                                  std::bit_cast<Cell>(block->immediate).has(Block::lambda_flag);
    if (Node* result = b.inliner.try_inlining(std::move(callee), call)) return result;
  }
  uint32_t info = 0;
  std::vector<Node*> inputs = slots_for(b, call, nullptr, info);
  size_t slot_count = inputs.size();
  inputs.insert(inputs.end(), {b.word(info), block, call.block});
  return b.add_call(Op::call_block, 0, inputs, types::any, slot_count, call.replacement);
}

// Null unless the variable is in a slot.
static Node* access_attribute(Builder& b, Method* method, const Call& call) {
  bool reads = method->kind == MethodKind::attr_reader;
  if (call.shape_id == 0 || call.keywords || call.arguments.size() != (reads ? 0 : 1)) return nullptr;
  if (has_guarded_ivars(shape_at(call.shape_id).klass)) return nullptr;
  Symbol name = method->payload->as_symbol();
  IvarAccess access = (reads ? IvarAccess::for_reading : IvarAccess::for_writing)(call.shape_id, name);
  if (!access || !can_write_in_place(access)) return nullptr;
  claim_receiver(b, call, reads ? Access::read : Access::write);
  if (reads) return read_ivar(b, call.receiver, access, name);
  write_ivar(b, call.receiver, access, name, call.arguments[0]);
  return call.arguments[0];
}

static Node* invoke_builtin(Builder& b, Method* method, const Call& call) {
  Case directly = [&] { return call_entry(b, method, call); };
  Case attempt = [&] {
    Node* result = inline_builtin(b, method, call);
    return result ? result : directly();
  };
  return b.choose({attempt}, b.failures() > 0 ? directly : Case());
}

Node* invoke(Builder& b, Method* method, const Call& call) {
  if (!b.is_reachable()) return b.nil();
  b.effect_count++;
  Node* result = nullptr;
  switch (method->kind) {
    case MethodKind::ruby:
      b.record(StepKind::body, {method});
      result = b.inliner.try_inlining({method->function(), b.constant(method), b.no_block(), call.block}, call);
      break;
    case MethodKind::attr_reader:
    case MethodKind::attr_writer: result = access_attribute(b, method, call); break;
    case MethodKind::block:
      if (ractors_exist && !is_callable_anywhere(method->payload->as<Block>())) break;
      if (Function* function = method->function()) {
        b.record(StepKind::body, {method});
        b.record(StepKind::payload, {method});
        Node* env = b.fixed_field(b.constant(method->payload), places::block_env);
        result = invoke_block(
            b, make_block(b, b.constant(function), env, call.receiver, b.constant(method), Block::lambda_flag), call);
      }
      break;
    default: return invoke_builtin(b, method, call);
  }
  return result ? result : call_entry(b, method, call);
}

CallRecord* lookup(Builder& b, uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id, name, after);
  return record->method ? lookup_any(b, shape_id, name, after) : nullptr;
}

CallRecord* lookup_any(Builder& b, uint32_t shape_id, Symbol name, const Method* after) {
  CallRecord* record = record_for_shape(shape_id, name, after);
  if (record->is_refined) return nullptr;
  b.depend_on(record);
  return record;
}

// Portable code is made long after it last ran, and a later definition may have taken all that a site knew.
static bool has_forgotten(const Builder& b, const CallCache& cache) {
  return b.recorder && cache.latest && records_in(cache).empty();
}

// For a site that has met too many shapes to list, most of which may still have the same method.
static ShapeSets add_set_cases(Builder& b, std::vector<Case>& cases, const std::vector<CallRecord*>& records,
                               const Call& call) {
  std::vector<CallRecord*> of_cells;
  std::ranges::copy_if(records, std::back_inserter(of_cells),
                       [](const CallRecord* record) { return !is_told_by_type(record->receiver_shape_id()); });
  return choose_sets(
      b, of_cells, [](const CallRecord* record) { return ShapeSet::Meaning::of(record); },
      [&](CallRecord* record, const ShapeSet& set) {
        if (b.recorder) b.recorder->note_set(set, record);
        cases.emplace_back([&b, &call, &set, record] {
          // Another thread may be changing the object, which matters only to an attribute.
          bool reads_slot = record->shortcut == Shortcut::read_slot && !ractors_exist && call.arguments.empty();
          b.require(has_type(call.receiver, types::cell));
          if (reads_slot) claim(b, call.receiver, Access::read);
          b.require(is_in_set(call.receiver, set));
          b.constant(record->method);
          if (!reads_slot) return invoke(b, record->method, call);
          Symbol name = record->method->payload->as_symbol();
          return read_ivar(b, call.receiver, IvarAccess::for_reading(record->receiver_shape_id(), name), name);
        });
      });
}

Remainder add_method_cases(Builder& b, std::vector<Case>& cases, const CallPoint& point, const Call& call,
                           const Method* after) {
  Node* receiver = call.receiver;
  const Method* key = after ? after : point.caller();
  std::vector<CallRecord*> records = records_in(point.cache());
  std::erase_if(records, [key](const CallRecord* record) { return record->after != key; });
  size_t unnamed_count =
      std::erase_if(records, [&](const CallRecord* record) { return !b.can_name(record->receiver_shape_id()); });
  bool is_covered = !is_megamorphic(point.cache()) && unnamed_count == 0 && !has_forgotten(b, point.cache());
  uint32_t likely =
      b.failures() == 0 || receiver->is_constant() ? b.hints.likely_shape(receiver) : certain_shape(receiver);
  bool is_seen =
      std::ranges::any_of(records, [=](const CallRecord* record) { return record->receiver_shape_id() == likely; });
  if (likely != 0 && (is_seen || (!is_covered && !after && b.can_name(likely)))) {
    CallRecord* record = record_for_shape(likely, after ? after->original_name : point.name(), key);
    if (is_cacheable(point, record)) {
      records = {record};
      is_covered = true;
    }
  }
  ShapeSets sets;
  if (!is_covered) {
    if (!point.flags.has(CallFlags::catches_break)) sets = add_set_cases(b, cases, records, call);
    if (!sets[0]) return {true};
    std::erase_if(records, [](const CallRecord* record) { return record->receiver_shape_id() != shapes::nil; });
  }
  std::vector<std::vector<CallRecord*>> groups;
  for (CallRecord* record : records) {
    auto group =
        std::ranges::find_if(groups, [&](const auto& each) { return calls_alike(each[0], record, records.size()); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(record);
  }
  for (const std::vector<CallRecord*>& group : groups) {
    cases.emplace_back([&b, group, receiver, &call, rival_count = groups.size() - 1] {
      std::vector<uint32_t> shape_ids;
      for (CallRecord* record : group) {
        b.depend_on(record);
        shape_ids.push_back(record->receiver_shape_id());
      }
      // Nothing changes which class answers for an object that has its own.
      Method* method = group[0]->method;
      bool is_settled = receiver->is_constant() && value_of(receiver).is_cell() && group[0]->klass->is_singleton() &&
                        dispatch_class_of(value_of(receiver)) == group[0]->klass &&
                        method->kind != MethodKind::attr_reader && method->kind != MethodKind::attr_writer;
      if (is_settled) {
        b.record(StepKind::dispatch_class, {value_of(receiver)});
      } else {
        b.require_any_shape(receiver, shape_ids);
      }
      Call specific = call;
      specific.rival_count = rival_count;
      if (group.size() == 1 || group[0]->word_offset != 0) specific.shape_id = shape_ids[0];
      if (group.size() > 1 && specific.shape_id != 0) specific.sibling_shape_ids = shape_ids;
      if (group.size() == 1) b.hints.expect_shape(receiver, shape_ids[0]);
      return invoke(b, method, specific);
    });
  }
  return {!is_covered, sets};
}

Node* dispatch(Builder& b, const CallPoint& point, const Call& call) {
  const CallCache& cache = point.cache();
  if (!call.is_spread && point.flags.has(CallFlags::splat | CallFlags::keyword_hash))
    return dispatch_spread(b, point, call);
  if (point.flags.has(CallFlags::yield_call)) {
    Case given = [&] {
      b.require(!has_type(call.receiver, types::false_value));
      return invoke_block(b, call.receiver, call);
    };
    return b.choose({given}, b.failures() > 0 ? Case([&] { return call_generally(b, point, call); }) : Case());
  }
  if (records_in(cache).empty() && !is_megamorphic(cache) && !has_forgotten(b, cache))
    return b.skip_as_unreached() ? b.nil() : call_generally(b, point, call);
  const Method* after = nullptr;
  if (point.flags.has(CallFlags::super_call)) {
    Node* running = b.fixed_field(b.frame->context, places::context_method);
    after = running->is_constant()              ? value_of(running).as<Method>()
            : cache.latest && b.failures() == 0 ? cache.latest->after
                                                : nullptr;
    if (after && b.recorder && !running->is_constant()) {
      bool is_expected = b.frame->context == b.root->context && after == b.request.occasion.running;
      if (!is_expected || b.recorder->try_step(StepKind::running_method).is_undefined()) after = nullptr;
    }
    if (!after) return call_generally(b, point, call);
    b.require(is_equal(running, b.constant(after)));
  }
  std::vector<Case> cases;
  Remainder rest = add_method_cases(b, cases, point, call, after);
  bool needs_fallback = rest.is_needed || cases.empty() || b.failures() > 1;
  return b.choose(cases, needs_fallback ? Case([&] { return call_generally(b, point, call, rest.sets); }) : Case());
}

static void build_any_call(Builder& b, Dst result, const Call& call) {
  CallPoint point = call_point_at(b.frame->function, b.instruction());
  if (intent(b) != Intent::none)
    claim_as_intended(b, call.receiver, call.arguments.empty() ? b.constant(point.name()) : call.arguments[0]);
  if (!point.flags.has(CallFlags::catches_break)) return b.set(result, dispatch(b, point, call));
  Activation& frame = *b.frame;
  frame.breaking_block = call.block;
  frame.breaking_call = &call;
  // An exit from before the call only opens it again.
  b.store(frame.env, places::break_target, b.fixnum(Env::break_key(b.function_of_block(call.block))));
  Node* returned = dispatch(b, point, call);
  b.leave_to(frame.breaks, {returned});
  b.set(result, b.enter_with_result(frame.breaks));
  b.store(frame.env, places::break_target, b.fixnum(0));
  frame.breaking_block = nullptr;
}

void build_call(Builder& b, Dst result, Src receiver, Arguments arguments, Name, CallFlags, CallSite) {
  build_any_call(b, result, {b[receiver], b[arguments], b.no_block()});
}

void build_call_with_block(Builder& b, Dst result, Src receiver, Arguments arguments, Src block, Name, CallFlags,
                           CallSite) {
  build_any_call(b, result, {b[receiver], b[arguments], b[block]});
}

void build_call_general(Builder& b, Dst result, Src receiver, Arguments arguments, Src block, Name, CallFlags flags,
                        CallSite, LiteralIndex, ValueSite) {
  Array* keywords =
      flags.has(CallFlags::keyword_names) ? call_point_at(b.frame->function, b.instruction()).keyword_names() : nullptr;
  if (keywords) b.record(StepKind::site, {b.frame->function}, b.frame->pc);
  build_any_call(b, result,
                 {b[receiver], b[arguments], flags.has(CallFlags::has_block) ? b[block] : b.no_block(), keywords});
}

void build_yield(Builder& b, Dst result, Src operand, Arguments arguments) {
  Node* block = b[operand];
  Case given = [&] {
    b.require(!has_type(block, types::false_value));
    return invoke_block(b, block, {b.nil(), b[arguments], b.no_block()});
  };
  b.set(result, b.choose({given}, b.failures() > 0 ? Case([&] { return b.call_c(Op::call, raise_without_block, {}); })
                                                   : Case()));
}

static Node* run_primitive(Builder& b, Arguments arguments, Node* block, Name name, ValueSite site) {
  if (b[site].is_false() && b.skip_as_unreached()) return b.nil();
  Symbol symbol = b.frame->function->unit->symbol(name.index);
  Method* method = find_primitive(symbol);
  if (!method) {
    b.exit(ExitReason::handover);
    return b.nil();
  }
  b.record(StepKind::primitive, {symbol});
  Call call{b.nil(), b[arguments], block};
  if (method->kind != MethodKind::builtin) return invoke(b, method, call);
  if (!call.arguments.empty()) {
    call.receiver = call.arguments[0];
    call.arguments.erase(call.arguments.begin());
  }
  // A class variable's receiver is a Context, and its intrinsic knows the table.
  if (intent(b) != Intent::none && symbol == "syntax_ivar_defined?"_sym)
    claim_as_intended(b, call.receiver, call.arguments[0]);
  return invoke_builtin(b, method, call);
}

void build_primitive(Builder& b, Dst result, Arguments arguments, Name name, ValueSite site) {
  b.set(result, run_primitive(b, arguments, b.no_block(), name, site));
}

void build_primitive_with_block(Builder& b, Dst result, Arguments arguments, Src block, Name name, ValueSite site) {
  b.set(result, run_primitive(b, arguments, b[block], name, site));
}

}  // namespace shinku::jit
