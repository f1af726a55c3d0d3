// Delivers events to TracePoints, and answers their questions about the event at hand.
#include <bit>
#include <iterator>
#include <utility>
#include <vector>

#include "core/binding/evaluate.h"
#include "core/method/internal_methods.h"
#include "core/method/method_object.h"
#include "core/ruby_vm/instruction_sequence.h"
#include "interpreter/tracing.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/backtrace.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

// In the order of their bits.
constexpr const char* event_names[] = {
    "line",   "class",    "end",          "call",       "return",       "c_call",          "c_return", "raise",
    "b_call", "b_return", "thread_begin", "thread_end", "fiber_switch", "script_compiled", "rescue"};

struct TracePoint : Native<TracePoint> {
  static constexpr Guard guard = Guard::none;  // It changes only while its thread runs alone.

  Field<Proc*> handler;
  Field<Function*> target;       // Null for all code.
  Field<Method*> target_method;  // If that is a block, which other methods may share.
  Field<Cell*> thread;           // Null for all threads.
  Field<Ractor*> ractor;         // The one that made it, whose events alone it gets. Null for the main one.
  uint32_t mask;
  int32_t target_line;  // Zero for all lines.
  bool is_enabled;

  void trace(Tracer& tracer) {
    tracer.visit(handler);
    tracer.visit(target);
    tracer.visit(target_method);
    tracer.visit(thread);
    tracer.visit(ractor);
  }
};

struct Occurrence {
  TraceEvent event;
  FrameView frame;
  std::string_view internal_file;

  [[nodiscard]] bool is_of_builtin() const { return (event.kind & (events::c_call | events::c_return)) != 0; }
  [[nodiscard]] int32_t line() const { return event.line != 0 ? event.line : frame.function ? frame.line() : 0; }
  [[nodiscard]] Method* method() const {
    return event.method ? event.method : frame.function ? frame.context->method.get() : nullptr;
  }
};

Array* enabled_points;   // Replaced at each change, so that a handler may enable and disable.
uint32_t wanted_events;  // By any of them.
thread_local const Occurrence* occurrence;

bool lies_within(Function* function, Function* target) {
  if (!function || function->unit != target->unit) return false;
  uint32_t index = function->index;
  while (index != no_index && index != target->index) index = target->unit->image->functions[index].parent;
  return index != no_index;
}

std::vector<Function*> functions_within(Function* target) {
  std::vector<Function*> within;
  for (uint32_t index = 0; index < target->unit->image->functions.size(); index++) {
    if (Function* function = target->unit->function(index); lies_within(function, target)) within.push_back(function);
  }
  return within;
}

bool wants(const TracePoint* point, const Occurrence& here) {
  if (!point->is_enabled || !(point->mask & here.event.kind)) return false;
  if ((point->thread && point->thread != current.thread) || point->ractor != other_ractor()) return false;
  if (point->target && (!here.internal_file.empty() || here.is_of_builtin())) return false;
  if (point->target && !lies_within(here.frame.function, point->target)) return false;
  if (point->target_method && (here.event.kind & (events::call | events::method_return)) &&
      here.frame.function == point->target && here.method()->payload.get() != point->target_method->payload.get())
    return false;
  return point->target_line == 0 || here.event.kind != events::line || point->target_line == here.line();
}

// An exception, a switch or a compilation happens in the core method that brings it about.
void attribute_to_core_method(TraceEvent& event) {
  walk_frames([&](const FrameView& frame) {
    if (frame.is_user_code()) return false;
    if (!is_visible(frame)) return true;
    event.method = frame.context->method;
    event.receiver = frame.self;
    return true;
  });
}

Status deliver(const TraceEvent& event) {
  Occurrence here{event, {}, event.method ? internal_file_of(event.method) : ""};
  if (!here.internal_file.empty())
    here.event.kind = event.kind == events::c_call ? events::call : events::method_return;
  if ((here.event.kind & wanted_events) == 0) return success;
  if ((event.kind & (events::raise | events::fiber_switch | events::script_compiled)) != 0)
    attribute_to_core_method(here.event);
  here.frame = user_frame();
  Values points = enabled_points->elements();
  for (bool is_targeted : {false, true}) {
    for (Value each : points) {
      auto* point = each.as<TracePoint>();
      if ((point->target != nullptr) != is_targeted || !wants(point, here)) continue;
      const Occurrence* outer = std::exchange(occurrence, &here);
      Value result = yield(point->handler->block.get(), point);
      occurrence = outer;
      TRY(result);
    }
  }
  return success;
}

// The only functions whose instructions these listen to. None if one of them listens to all.
std::vector<const Function*> targets_of(const Array* points) {
  std::vector<const Function*> targets;
  for (Value each : points->elements()) {
    auto* point = each.as<TracePoint>();
    if ((point->mask & instruction_events) == 0) continue;
    if (!point->target) return {};
    std::ranges::copy(functions_within(point->target), std::back_inserter(targets));
  }
  return targets;
}

void set_enabled(TracePoint* changed, bool on) {
  run_alone();
  changed->is_enabled = on;
  Array* points = on ? array_of(changed) : new_array();
  for (Value point : enabled_points ? enabled_points->elements() : Values()) {
    if (point != Value(changed)) points->push(point);
  }
  points->freeze();
  enabled_points = points;
  uint32_t internal_events = wanted_events = 0;
  for (Value each : points->elements()) {
    auto* point = each.as<TracePoint>();
    wanted_events |= point->mask;
    if (!point->target && (point->mask & events::call)) internal_events |= events::c_call;
    if (!point->target && (point->mask & events::method_return)) internal_events |= events::c_return;
  }
  set_traced_events(wanted_events | internal_events, deliver, targets_of(points));
}

Result<uint32_t> mask_of(Value given) {
  Symbol name = TRY(convert(given, classes.symbol, "to_sym"_sym)).as_symbol();
  if (name == "a_call"_sym) return events::call | events::b_call | events::c_call;
  if (name == "a_return"_sym) return events::method_return | events::b_return | events::c_return;
  for (size_t bit = 0; bit < std::size(event_names); bit++) {
    if (text_of(name) == event_names[bit]) return 1U << bit;
  }
  return raise(classes.argument_error, "unknown event: ", name);
}

Value new_trace_point(Module* self, Rest names, Block* block) {
  uint32_t mask = names.empty() ? (1U << std::size(event_names)) - 1 : 0;
  for (Value name : names) mask |= TRY(mask_of(name));
  if (!block) return raise(classes.argument_error, "must be called with a block");
  auto* point = TracePoint::create(self);
  point->mask = mask;
  point->ractor.set(point, other_ractor());
  point->handler.set(point, proc_of(block));
  return point;
}

// Whether the target, or code written inside it, can give one of these events.
bool can_give(Function* target, uint32_t mask, int32_t line) {
  for (Function* function : functions_within(target)) {
    for (const LineImage& entry : function->image->lines) {
      if ((mask & events::line) && (entry.events & LineImage::line_event) && (line == 0 || entry.line == line))
        return true;
    }
    uint32_t own = function->image->kind == FunctionKind::method  ? events::call | events::method_return
                   : function->image->kind == FunctionKind::block ? events::b_call | events::b_return
                                                                  : events::class_start | events::class_end;
    if (line == 0 && (mask & (own | events::rescue))) return true;
  }
  return false;
}

Result<Function*> target_function(TracePoint* point, Value target, int32_t line) {
  auto* method = target.try_as<MethodObject>();
  Function* function = method              ? method->method->function()
                       : target.is<Proc>() ? target.as<Proc>()->block->function()
                                           : nullptr;
  if (auto* sequence = target.try_as<InstructionSequence>()) function = sequence->function;
  if (!function || function->is_core()) return raise(classes.argument_error, "specified target is not supported");
  if (line != 0 && !(point->mask & events::line)) {
    return raise(classes.argument_error, "target_line is specified, but line event is not specified");
  }
  bool is_called = method && line == 0 && (point->mask & (events::call | events::method_return));
  if (!is_called && !can_give(function, point->mask, line))
    return raise(classes.argument_error, "can not enable any hooks");
  return function;
}

Value start(TracePoint* self, Value target, Value given_line, Value thread) {
  if (self->is_enabled && (self->target || !target.is_nil()))
    return raise(classes.argument_error, "can't nest-enable a targeting TracePoint");
  if (target.is_nil() && !given_line.is_nil()) return raise(classes.argument_error, "only target_line is specified");
  if (!thread.is_nil() && !is_kind_of(thread, classes.thread)) return raise_wrong_type(thread, "VM/thread");
  auto line = static_cast<int32_t>(given_line.is_nil() ? 0 : TRY(coerce_to_int(given_line)));
  Function* function = target.is_nil() ? nullptr : TRY(target_function(self, target, line));
  run_alone();
  self->target.set(self, function);
  self->target_method.set(self, target.is<MethodObject>() ? target.as<MethodObject>()->method.get() : nullptr);
  self->target_line = line;
  self->thread.set(self, thread.is_nil() ? nullptr : thread.as_cell());
  set_enabled(self, true);
  return Value::nil();
}

Value stop(TracePoint* self) {
  set_enabled(self, false);
  self->target.set(self, nullptr);
  self->target_method.set(self, nullptr);
  return Value::nil();
}

Value allow_reentry(Value, Block* block) {
  if (!block) return raise(classes.argument_error, "no block given");
  if (!current.in_trace_hook) {
    return raise(classes.runtime_error,
                 "no need to allow reentrance. It is already allowed without `TracePoint.allow_reentry` out of "
                 "TracePoint callback.");
  }
  current.in_trace_hook = false;
  Value result = yield(block);
  current.in_trace_hook = true;
  return result;
}

template <Value (*Read)(const Occurrence&), uint32_t Kinds = UINT32_MAX>
Value answer(Value) {
  if (!occurrence) return raise(classes.runtime_error, "access from outside");
  if (!(occurrence->event.kind & Kinds)) return raise(classes.runtime_error, "not supported by this event");
  return Read(*occurrence);
}

Value event(const Occurrence& here) { return intern(event_names[std::countr_zero(here.event.kind)]); }
Value lineno(const Occurrence& here) { return Value::fixnum(here.line()); }
Value path(const Occurrence& here) {
  if (!here.internal_file.empty()) return internal_path(here.internal_file);
  return here.frame.function ? here.frame.function->unit->path.get() : Value::nil();
}
Value method_id(const Occurrence& here) {
  return here.method() ? Value(shown_original_name(here.method())) : Value::nil();
}
Value callee_id(const Occurrence& here) { return here.method() ? Value(here.method()->name) : Value::nil(); }
Value defined_class(const Occurrence& here) { return here.method() ? here.method()->defined_in.get() : Value::nil(); }
Value instruction_sequence(const Occurrence& here) { return instruction_sequence_of(here.event.compiled); }
Value value(const Occurrence& here) { return here.event.value; }

Value self(const Occurrence& here) {
  if (here.event.method) return here.event.receiver;
  if (!here.frame.function) return current.thread;
  return here.frame.self.is_nil() ? with_variables(here.frame).self : here.frame.self;
}

Value binding(const Occurrence& here) {
  return here.is_of_builtin() || !here.frame.function ? Value::nil() : binding_of(here.frame);
}

Value parameters(const Occurrence& here) {
  if (!(here.event.kind & (events::b_call | events::b_return))) return parameters_of(here.method());
  Block block{};
  block.code = here.frame.function;
  return parameters_of(&block, here.frame.interpreted && (here.frame.interpreted->flags & Frame::lambda_flag));
}

}  // namespace

BUILTINS {
  using namespace events;
  constexpr uint32_t returns = method_return | b_return | c_return;
  add_root(&enabled_points);
  Module* klass = define_class(classes.object, "TracePoint", classes.object);
  set_allocator(klass, nullptr);
  define_singleton_method(klass, "new", new_trace_point);
  define_singleton_method(klass, "allow_reentry", allow_reentry);
  define_method(
      klass, "enabled?", +[](TracePoint* point) { return Value::boolean(point->is_enabled); });
  define_method(klass, "event", answer<event>);
  define_method(klass, "lineno", answer<lineno>);
  define_method(klass, "path", answer<path>);
  define_method(klass, "method_id", answer<method_id>);
  define_method(klass, "callee_id", answer<callee_id>);
  define_method(klass, "defined_class", answer<defined_class>);
  define_method(klass, "self", answer<self>);
  define_method(klass, "binding", answer<binding>);
  define_method(klass, "parameters", answer<parameters, returns | events::call | b_call | c_call>);
  define_method(klass, "return_value", answer<value, returns>);
  define_method(klass, "raised_exception", answer<value, events::raise | events::rescue>);
  define_method(klass, "eval_script", answer<value, script_compiled>);
  define_method(klass, "instruction_sequence", answer<instruction_sequence, script_compiled>);
  define_primitive("start_tracing", start);
  define_primitive("stop_tracing", stop);
  define_primitive(
      "in_trace_event?", +[](Value) { return Value::boolean(occurrence != nullptr); });
  define_primitive(
      "trace_target?", +[](TracePoint* point) { return Value::boolean(point->target); });
}

}  // namespace shinku
