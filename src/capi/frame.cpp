// Running an extension's code, and the jumps that leave it.
#include <algorithm>
#include <atomic>

#include "capi/frame.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

using namespace shinku;
using namespace shinku::capi;

namespace shinku::capi {

static Method* hidden_method() {
  static Method* method;
  return made_once(method, [] {
    Method* made = new_marker_method("extension"_sym, MethodKind::builtin);
    made->set_flag(Method::frameless_flag | foreign_method_flag);
    return made;
  });
}

void propagate(Unwind) {
  if (!as_foreign(current.frame)) rb_bug("an extension raised where it must not run Ruby");
  __builtin_longjmp(running_frame().landing, 1);
}

template <class Run>
[[gnu::noinline]] static Value run_guarded(Run body) {
  // Whoever catches here needs room to go on.
  if (ruby_stack_check() && !current_thread()->in_system_call) return raise_stack_overflow();
  void* landing[5];
  void** outer = running_frame().landing;
  Value result;
  if (__builtin_setjmp(landing) == 0) {
    running_frame().landing = landing;
    result = body();
  } else {
    result = Unwind{};
  }
  running_frame().landing = outer;
  return result;
}

Value guarded(Body body) { return run_guarded(body); }

static Value guarded(VALUE (*function)(VALUE), VALUE argument) {
  return run_guarded([=]() -> Value { return function(argument); });
}

// What rb_errinfo gives. Unlike $!, it knows nothing of what Ruby is rescuing.
static void set_caught(Value exception) { set_ivar(current.fiber, "caught_by_extension"_sym, exception); }

Value Crossing::abandon() {
  if (!rb_errinfo().is_nil()) set_caught(nil);
  return leave(Unwind{});
}

[[gnu::noinline]] Value run_extension(const Invocation& invocation, Body body) {
  TRY(check_stack());
  Crossing crossing(invocation, hidden_method());
  if (__builtin_setjmp(crossing.landing) != 0) return crossing.abandon();
  return crossing.leave(body());
}

void Callback::trace(Tracer& tracer) {
  tracer.visit_conservatively(&data, &data + 1);
  tracer.visit(home.self);
  tracer.visit(home.method);
  tracer.visit(home.block);
}

static Value enter_callback(Value* slots, CallInfo info, Cell* callee, Block* passed) {
  auto* callback = static_cast<Block*>(callee)->self.as<Callback>();
  CallArguments arguments = CallArguments{slots, info}.with_keyword_hash();
  Invocation invocation = callback->home;
  invocation.has_keywords = arguments.info.has_keywords();
  invocation.iteration = callback;
  return run_extension(invocation, [&] {
    present_arguments(arguments.values());
    return callback->run(*callback, arguments.values(), passed);
  });
}
static constinit Executable callback_code{{.type = CellType::bytes}, enter_callback};

Proc* new_callback(Callback::Run run, void* function, VALUE data) {
  Invocation home = invocation();
  home.lends_block = false;
  if (home.block) home.block = proc_of(home.block)->block;
  Callback* callback = Callback::create(classes.object);
  callback->run = run;
  callback->function = function;
  callback->data = data;
  callback->home = home;
  return new_native_proc(&callback_code, callback, false);
}

CallArguments ArgumentSlots::fill_slowly(Values values, int keywords) {
  if (keywords != RB_NO_KEYWORDS && !values.empty()) {
    return make_arguments(values.first(values.size() - 1), copy_hash(ok(coerce_to_hash(values.back()))));
  }
  if (values.size() >= std::size(slots)) return make_arguments(values);
  std::ranges::copy(values, slots + 1);
  return {slots, {static_cast<uint32_t>(values.size())}};
}

// The name is a literal, so its address says which it is. An entry has that address's low half above the Symbol's id.
static Symbol intern_literal(const char* name) {
  static constinit std::atomic<uint64_t> recent[256];
  auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(name));
  std::atomic<uint64_t>& place = recent[address % std::size(recent)];
  uint64_t entry = place.load(std::memory_order_acquire);
  if (entry >> 32 != address) place.store(entry = uint64_t{address} << 32 | intern(name).id, std::memory_order_release);
  return {static_cast<uint32_t>(entry)};
}

VALUE call_core(Module* owner, const char* name, Value receiver, Values arguments, Block* block) {
  Method* method = find_method(owner, intern_literal(name));
  if (!method) return call_method(receiver, name, arguments, block);
  ArgumentSlots slots;
  return invoke(method, receiver, slots.fill(arguments), block);
}

VALUE call_core(Module* owner, const char* name, Value receiver, List arguments, Block* block) {
  return call_core(owner, name, receiver, Values(arguments), block);
}

VALUE call_method(Value receiver, const char* name, Values arguments, Block* block) {
  ArgumentSlots slots;
  return send(receiver, intern_literal(name), slots.fill(arguments), block);
}

VALUE call_method(Value receiver, const char* name, List arguments, Block* block) {
  return call_method(receiver, name, Values(arguments), block);
}

VALUE primitive(const char* name, List arguments, Block* block) {
  if (!block) return call_ruby_primitive(intern_literal(name), arguments);
  return invoke(find_primitive(intern_literal(name)), nil, make_arguments(arguments), block);
}

}  // namespace shinku::capi

namespace {

// CRuby's numbers, which extensions pass around and now and then compare.
enum Tag : uint8_t { return_tag = 1, break_tag = 2, raise_tag = 6, throw_tag = 7, fatal_tag = 8 };

// Stops the unwinding, and keeps its reason for rb_jump_tag.
Tag suspend_unwinding() {
  UnwindReason reason = current.unwinding;
  if (reason.kind == UnwindKind::raise) set_caught(reason.value);
  Value kind = Value::fixnum(static_cast<int>(reason.kind));
  set_ivar(current.fiber, "suspended_unwinding"_sym, array_of(kind, reason.value, reason.target));
  switch (reason.kind) {
    case UnwindKind::raise: return raise_tag;
    case UnwindKind::throw_tag: return throw_tag;
    case UnwindKind::break_block: return break_tag;
    case UnwindKind::kill: return fatal_tag;
    default: return return_tag;
  }
}

// Runs a handler, for which both $! and rb_errinfo are the exception.
Value handle(Value exception, Body handler) {
  Value earlier_error = std::exchange(current.error, exception);
  Value earlier_caught = rb_errinfo();
  set_caught(exception);
  Value result = guarded(handler);
  current.error = earlier_error;
  set_caught(earlier_caught);
  return result;
}

bool is_rescued(va_list error_classes) {
  if (current.unwinding.kind != UnwindKind::raise) return false;
  while (Module* error_class = va_arg(error_classes, Module*)) {
    if (rb_obj_is_kind_of(current.unwinding.value, error_class).is_true()) return true;
  }
  return false;
}

}  // namespace

VALUE rb_protect(VALUE (*body)(VALUE), VALUE argument, int* state) {
  Value result = guarded(body, argument);
  int tag = result.is_unwind() ? suspend_unwinding() : 0;
  if (state) *state = tag;
  return tag == 0 ? result : nil;
}

void rb_jump_tag(int state) {
  if (state == raise_tag && !rb_errinfo().is_nil()) propagate(unwind(UnwindKind::raise, rb_errinfo()));
  auto* saved = get_ivar(current.fiber, "suspended_unwinding"_sym).try_as<Array>();
  if (!saved || state == 0) fail(classes.local_jump_error, "unknown exception: ", state);
  set_ivar(current.fiber, "suspended_unwinding"_sym, nil);
  propagate(unwind(static_cast<UnwindKind>(saved->at(0).as_fixnum()), saved->at(1), saved->at(2)));
}

VALUE rb_ensure(VALUE (*body)(VALUE), VALUE argument, VALUE (*cleanup)(VALUE), VALUE cleanup_argument) {
  Value result = guarded(body, argument);
  UnwindReason reason = current.unwinding;
  auto clean_up = [&] { return cleanup(cleanup_argument); };
  result.is_unwind() && reason.kind == UnwindKind::raise ? ok(handle(reason.value, clean_up)) : clean_up();
  current.unwinding = reason;
  return result;
}

VALUE rb_vrescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument,
                  va_list error_classes) {
  Value result = guarded(body, argument);
  if (!result.is_unwind()) return result;
  if (!is_rescued(error_classes)) propagate();
  Value exception = current.unwinding.value;
  return handler ? handle(exception, [&] { return handler(handler_argument, exception); }) : nil;
}

VALUE rb_rescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument, ...) {
  va_list error_classes;
  va_start(error_classes, handler_argument);
  VALUE result = rb_vrescue2(body, argument, handler, handler_argument, error_classes);
  va_end(error_classes);
  return result;
}

VALUE rb_rescue(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument) {
  return rb_rescue2(body, argument, handler, handler_argument, classes.standard_error, nullptr);
}

VALUE rb_errinfo() { return get_ivar_or_nil(current.fiber, "caught_by_extension"_sym); }

void rb_set_errinfo(VALUE exception) {
  if (!exception.is_nil() && !is_kind_of(exception, classes.exception)) {
    fail(classes.type_error, "assigning non-exception to $!");
  }
  set_caught(exception);
  // It shows as $! only where Ruby is rescuing nothing.
  if (!current.error.is_nil() && current.error != get_ivar(current.fiber, "assigned_error"_sym)) return;
  current.error = exception;
  set_ivar(current.fiber, "assigned_error"_sym, exception);
}

int ruby_stack_check() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < current.stack_floor; }
