// Calls of Ruby methods, and what the running C method knows of its own call.
#include "capi/frame.h"
#include "core/binding/evaluate.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/call_record.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

constexpr Caller public_caller{.flags = 0};

[[gnu::always_inline]] inline VALUE send_from_c(Value receiver, Symbol name, CallArguments arguments, Block* block,
                                                const Caller& caller = {}) {
  if (invocation().lends_block && !block) block = invocation().block;
  invocation().lends_block = false;
  return run_ruby([&]() __attribute__((always_inline))->Value {
    CallRecord* record = record_for_shape(shape_id_of(receiver), name);
    if (!record->is_callable((caller.flags & CallFlags::allows_private) != 0) || traces_builtins())
      return send(receiver, name, arguments, block, caller);
    TRY(check_stack());
    arguments.slots[0] = receiver;
    return call_record(record, arguments, block);
  });
}

VALUE send_from_c(Value receiver, Symbol name, Values values, int keywords, Block* block, const Caller& caller = {}) {
  ArgumentSlots slots;
  return send_from_c(receiver, name, slots.fill(values, keywords), block, caller);
}

Method* running_method() {
  if (!invocation().method) fail(classes.runtime_error, "super called outside of method");
  return invocation().method;
}

// Runs the loop with the C function for its block, and catches that function's rb_iter_break.
template <class Loop>
VALUE iterate(rb_block_call_func_t function, VALUE data, Loop loop) {
  Block* body = rb_proc_new(function, data).as<Proc>()->block;
  Value result = guarded([&] { return loop(body); });
  const UnwindReason& reason = current.unwinding;
  return result.is_unwind() && reason.kind == UnwindKind::throw_tag && reason.target == body->self ? reason.value
                                                                                                   : result;
}

}  // namespace

VALUE rb_funcall(VALUE receiver, ID name, int argc, ...) {
  auto* slots = static_cast<Value*>(alloca((argc + 2) * sizeof(Value)));
  va_list arguments;
  va_start(arguments, argc);
  for (int index = 1; index <= argc; index++) slots[index] = va_arg(arguments, VALUE);
  va_end(arguments);
  return send_from_c(receiver, name, CallArguments{slots, {static_cast<uint32_t>(argc)}}, nullptr);
}
VALUE rb_funcallv(VALUE receiver, ID name, int argc, const VALUE* argv) {
  return send_from_c(receiver, name, values_of(argc, argv), RB_NO_KEYWORDS, nullptr);
}
VALUE rb_funcallv_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords) {
  return send_from_c(receiver, name, values_of(argc, argv), keywords, nullptr);
}
VALUE rb_funcall_with_block_kw(VALUE receiver, ID name, int argc, const VALUE* argv, VALUE block, int keywords) {
  return send_from_c(receiver, name, values_of(argc, argv), keywords, ok(to_block(block)), public_caller);
}
VALUE rb_funcall_with_block(VALUE receiver, ID name, int argc, const VALUE* argv, VALUE block) {
  return rb_funcall_with_block_kw(receiver, name, argc, argv, block, RB_NO_KEYWORDS);
}
VALUE rb_funcallv_public_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords) {
  return rb_funcall_with_block_kw(receiver, name, argc, argv, nil, keywords);
}
VALUE rb_funcallv_public(VALUE receiver, ID name, int argc, const VALUE* argv) {
  return rb_funcall_with_block_kw(receiver, name, argc, argv, nil, RB_NO_KEYWORDS);
}
VALUE rb_funcall_passing_block_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords) {
  return send_from_c(receiver, name, values_of(argc, argv), keywords, invocation().block, public_caller);
}
VALUE rb_funcall_passing_block(VALUE receiver, ID name, int argc, const VALUE* argv) {
  return rb_funcall_passing_block_kw(receiver, name, argc, argv, RB_NO_KEYWORDS);
}
VALUE rb_check_funcall(VALUE receiver, ID name, int argc, const VALUE* argv) {
  return call_if_possible(receiver, name, values_of(argc, argv));
}
VALUE rb_check_funcall_kw(VALUE receiver, ID name, int argc, const VALUE* argv, int keywords) {
  if (keywords == RB_NO_KEYWORDS) return rb_check_funcall(receiver, name, argc, argv);
  return rb_obj_respond_to(receiver, name, true) ? rb_funcallv_kw(receiver, name, argc, argv, keywords)
                                                 : VALUE(Value::undefined());
}
VALUE rb_apply(VALUE receiver, ID name, VALUE arguments) {
  return send_from_c(receiver, name, as_array(arguments)->elements(), RB_NO_KEYWORDS, nullptr);
}

VALUE rb_block_call_kw(VALUE receiver, ID name, int argc, const VALUE* argv, rb_block_call_func_t block, VALUE data,
                       int keywords) {
  if (!block) return send_from_c(receiver, name, values_of(argc, argv), keywords, invocation().block);
  return iterate(block, data,
                 [&](Block* body) { return send_from_c(receiver, name, values_of(argc, argv), keywords, body); });
}
VALUE rb_block_call(VALUE receiver, ID name, int argc, const VALUE* argv, rb_block_call_func_t block, VALUE data) {
  return rb_block_call_kw(receiver, name, argc, argv, block, data, RB_NO_KEYWORDS);
}
VALUE rb_each(VALUE collection) { return rb_block_call(collection, "each"_sym, 0, nullptr, nullptr, nil); }

// The block goes to rb_each, or whatever else passes on the present one.
VALUE rb_iterate(VALUE (*iterator)(VALUE), VALUE argument, rb_block_call_func_t block, VALUE data) {
  if (!block) return iterator(argument);
  return iterate(block, data, [&](Block* body) -> VALUE {
    Invocation inner = invocation();
    inner.block = body;
    inner.lends_block = true;
    return run_extension(inner, [&] { return iterator(argument); });
  });
}

void rb_iter_break_value(VALUE value) {
  if (!invocation().iteration) propagate(raise_local_jump("break from proc-closure", "break"_sym, value));
  propagate(unwind(UnwindKind::throw_tag, value, invocation().iteration));
}
void rb_iter_break() { rb_iter_break_value(nil); }

VALUE rb_call_super_kw(int argc, const VALUE* argv, int keywords) {
  Method* method = running_method();
  Value self = invocation().self;
  Block* block = invocation().block;
  ArgumentSlots slots;
  CallArguments arguments = slots.fill(values_of(argc, argv), keywords);
  return run_ruby([&] {
    Method* next = find_super_method(dispatch_class_of(self), method);
    return next ? invoke(next, self, arguments, block)
                : call_method_missing(self, method->original_name, arguments, block, MissingReason::super_call);
  });
}
VALUE rb_call_super(int argc, const VALUE* argv) { return rb_call_super_kw(argc, argv, RB_NO_KEYWORDS); }

void rb_obj_call_init_kw(VALUE object, int argc, const VALUE* argv, int keywords) {
  send_from_c(object, "initialize"_sym, values_of(argc, argv), keywords, invocation().block);
}
void rb_obj_call_init(VALUE object, int argc, const VALUE* argv) {
  rb_obj_call_init_kw(object, argc, argv, RB_NO_KEYWORDS);
}

VALUE rb_class_new_instance_kw(int argc, const VALUE* argv, VALUE klass, int keywords) {
  VALUE object = rb_obj_alloc(klass);
  rb_obj_call_init_kw(object, argc, argv, keywords);
  return object;
}
VALUE rb_class_new_instance(int argc, const VALUE* argv, VALUE klass) {
  return rb_class_new_instance_kw(argc, argv, klass, RB_NO_KEYWORDS);
}
VALUE rb_class_new_instance_pass_kw(int argc, const VALUE* argv, VALUE klass) {
  return rb_class_new_instance_kw(argc, argv, klass, RB_PASS_CALLED_KEYWORDS);
}

VALUE rb_obj_instance_eval(int argc, const VALUE* argv, VALUE object) {
  return call_core(classes.basic_object, "instance_eval", object, values_of(argc, argv), invocation().block);
}
VALUE rb_obj_instance_exec(int argc, const VALUE* argv, VALUE object) {
  return call_core(classes.basic_object, "instance_exec", object, values_of(argc, argv), invocation().block);
}
VALUE rb_mod_module_eval(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "module_eval", module, values_of(argc, argv), invocation().block);
}
VALUE rb_mod_module_exec(int argc, const VALUE* argv, VALUE module) {
  return call_core(classes.module, "module_exec", module, values_of(argc, argv), invocation().block);
}
VALUE rb_method_call_with_block_kw(int argc, const VALUE* argv, VALUE method, VALUE block, int keywords) {
  return rb_funcall_with_block_kw(method, "call"_sym, argc, argv, block, keywords);
}
VALUE rb_method_call_with_block(int argc, const VALUE* argv, VALUE method, VALUE block) {
  return rb_funcall_with_block(method, "call"_sym, argc, argv, block);
}
VALUE rb_method_call_kw(int argc, const VALUE* argv, VALUE method, int keywords) {
  return rb_funcall_passing_block_kw(method, "call"_sym, argc, argv, keywords);
}
VALUE rb_method_call(int argc, const VALUE* argv, VALUE method) {
  return rb_funcall_passing_block(method, "call"_sym, argc, argv);
}

VALUE rb_binding_new() {
  FrameView frame = user_frame();
  return frame.function ? binding_of(frame) : rb_const_get(classes.object, "TOPLEVEL_BINDING"_sym);
}

VALUE rb_eval_string(const char* source) {
  // While an extension is loading, the nearest Ruby frame is only whatever required it.
  VALUE scope = invocation().method
                    ? rb_binding_new()
                    : rb_funcallv(rb_const_get(classes.object, "TOPLEVEL_BINDING"_sym), "dup"_sym, 0, nullptr);
  return run_ruby([&] { return evaluate(new_string(source), scope.as<Binding>(), new_string("eval")); });
}

VALUE rb_eval_string_protect(const char* source, int* state) {
  return rb_protect([](VALUE word) { return rb_eval_string(std::bit_cast<const char*>(word)); }, as_word(source),
                    state);
}

// What it defines goes into an anonymous module.
VALUE rb_eval_string_wrap(const char* source, int* state) {
  auto run = [](VALUE code) { return rb_funcall(rb_module_new(), "module_eval"_sym, 2, code, text("eval")); };
  return state ? rb_protect(run, rb_utf8_str_new_cstr(source), state) : run(rb_utf8_str_new_cstr(source));
}

VALUE rb_eval_cmd_kw(VALUE command, VALUE arguments, int keywords) {
  if (command.is<String>()) return rb_eval_string(rb_string_value_cstr(&command));
  return send_from_c(command, "call"_sym, as_array(arguments)->elements(), keywords, nullptr);
}

VALUE rb_current_receiver() { return invocation().self; }
ID rb_frame_this_func() { return invocation().method ? invocation().method->original_name : Symbol(); }
ID rb_frame_callee() { return invocation().method ? invocation().method->name : Symbol(); }

int rb_frame_method_id_and_class(ID* name, VALUE* owner) {
  Method* method = invocation().method;
  if (!method) return false;
  if (name) *name = method->original_name;
  if (owner) *owner = method->owner.get();
  return true;
}

const char* rb_sourcefile() {
  Function* function = user_frame().function;
  return function ? as_string(function->unit->path.get())->data : nullptr;
}
int rb_sourceline() { return user_frame().line(); }
VALUE rb_make_backtrace() { return call_core(classes.kernel, "caller", main_object, {Value::fixnum(0)}); }
void rb_backtrace() { primitive("extension_print_backtrace", {rb_make_backtrace()}); }
