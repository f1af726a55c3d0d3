// Threads, mutexes, fibers and what belongs to a Ractor.
#include "capi/frame.h"
#include "core/thread/locals.h"
#include "ruby/fiber/scheduler.h"
#include "ruby/ractor.h"
#include "runtime/calls/block.h"
#include "runtime/threads/shareable.h"
#include "runtime/threads/thread.h"

using namespace shinku;
using namespace shinku::capi;

VALUE rb_thread_current() { return current.thread; }
VALUE rb_thread_main() { return primitive("main_thread"); }
int rb_thread_alone() { return call_method(call_method(classes.thread, "list"), "size").as_fixnum() == 1; }
int ruby_native_thread_p() { return current.thread != nullptr; }

VALUE rb_thread_create(VALUE (*body)(void*), void* data) {
  auto run = [](Callback& callback, Values, Block*) {
    return reinterpret_cast<VALUE (*)(void*)>(callback.function)(std::bit_cast<void*>(callback.data));
  };
  return call_method(classes.thread, "start", {},
                     new_callback(run, reinterpret_cast<void*>(body), as_word(data))->block);
}

VALUE rb_thread_local_aref(VALUE thread, ID key) {
  if (!thread.is<Thread>()) propagate(raise_wrong_type(thread, "VM/thread"));
  return fiber_local(thread, key);
}
VALUE rb_thread_local_aset(VALUE thread, ID key, VALUE value) {
  call_core(classes.thread, "[]=", thread, {Symbol(key), value});
  return value;
}
VALUE rb_thread_wakeup(VALUE thread) { return call_core(classes.thread, "wakeup", thread); }
VALUE rb_thread_wakeup_alive(VALUE thread) {
  return call_core(classes.thread, "alive?", thread).is_truthy() ? rb_thread_wakeup(thread) : nil;
}
VALUE rb_thread_run(VALUE thread) { return call_core(classes.thread, "run", thread); }
VALUE rb_thread_kill(VALUE thread) { return call_core(classes.thread, "kill", thread); }
void rb_thread_schedule() { call_method(classes.thread, "pass"); }
void rb_thread_wait_for(timeval time) {
  call_core(classes.kernel, "sleep", main_object, {rb_fiber_scheduler_make_timeout(&time)});
}
void rb_thread_sleep(int seconds) { rb_thread_wait_for({seconds, 0}); }
void rb_thread_sleep_forever() { call_core(classes.kernel, "sleep", main_object); }
void rb_thread_sleep_deadly() { rb_thread_stop(); }
VALUE rb_thread_stop() { return call_method(classes.thread, "stop"); }
void shinku_claim(VALUE object) { claim(object.as_cell(), Access::read); }

void rb_thread_check_ints() { ok(poll()); }
int rb_thread_interrupted(VALUE thread) { return call_core(classes.thread, "pending_interrupt?", thread).is_truthy(); }

VALUE rb_mutex_new() { return call_method(rb_path2class("Thread::Mutex"), "new"); }
VALUE rb_mutex_lock(VALUE mutex) { return call_method(mutex, "lock"); }
VALUE rb_mutex_unlock(VALUE mutex) { return call_method(mutex, "unlock"); }
VALUE rb_mutex_trylock(VALUE mutex) { return call_method(mutex, "try_lock"); }
VALUE rb_mutex_locked_p(VALUE mutex) { return call_method(mutex, "locked?"); }
VALUE rb_mutex_sleep(VALUE mutex, VALUE timeout) { return call_method(mutex, "sleep", {timeout}); }
VALUE rb_mutex_synchronize(VALUE mutex, VALUE (*body)(VALUE), VALUE argument) {
  return rb_ensure(body, argument, rb_mutex_unlock, rb_mutex_lock(mutex));
}

VALUE rb_fiber_current() { return primitive("current_fiber"); }
VALUE rb_fiber_new(rb_block_call_func_t body, VALUE data) {
  return call_method(classes.fiber, "new", {}, rb_proc_new(body, data).as<Proc>()->block);
}
VALUE rb_fiber_new_storage(rb_block_call_func_t body, VALUE data, VALUE storage) {
  return primitive("extension_fiber", {storage.is_undefined() ? boolean(true) : storage},
                   rb_proc_new(body, data).as<Proc>()->block);
}
VALUE rb_obj_is_fiber(VALUE object) { return boolean(is_kind_of(object, classes.fiber)); }
VALUE rb_fiber_alive_p(VALUE fiber) { return call_core(classes.fiber, "alive?", fiber); }
VALUE rb_fiber_resume(VALUE fiber, int argc, const VALUE* argv) { return rb_funcallv(fiber, "resume"_sym, argc, argv); }
VALUE rb_fiber_transfer(VALUE fiber, int argc, const VALUE* argv) {
  return rb_funcallv(fiber, "transfer"_sym, argc, argv);
}
VALUE rb_fiber_resume_kw(VALUE fiber, int argc, const VALUE* argv, int keywords) {
  return rb_funcallv_kw(fiber, "resume"_sym, argc, argv, keywords);
}
VALUE rb_fiber_transfer_kw(VALUE fiber, int argc, const VALUE* argv, int keywords) {
  return rb_funcallv_kw(fiber, "transfer"_sym, argc, argv, keywords);
}
VALUE rb_fiber_yield_kw(int argc, const VALUE* argv, int keywords) {
  return rb_funcallv_kw(classes.fiber, "yield"_sym, argc, argv, keywords);
}
VALUE rb_fiber_raise(VALUE fiber, int argc, const VALUE* argv) { return rb_funcallv(fiber, "raise"_sym, argc, argv); }
VALUE rb_fiber_yield(int argc, const VALUE* argv) { return rb_funcallv(classes.fiber, "yield"_sym, argc, argv); }

// Its address is the key in the Ractor's table.
struct rb_ractor_local_key_struct {
  rb_ractor_local_storage_type type;
};
const rb_ractor_local_storage_type rb_ractor_local_storage_type_free{nullptr, ruby_xfree};

static VALUE as_key(rb_ractor_local_key_t key) { return Value::fixnum(reinterpret_cast<intptr_t>(key)); }

rb_ractor_local_key_t rb_ractor_local_storage_ptr_newkey(const rb_ractor_local_storage_type* type) {
  return new rb_ractor_local_key_struct{type ? *type : rb_ractor_local_storage_type{}};
}
rb_ractor_local_key_t rb_ractor_local_storage_value_newkey() { return rb_ractor_local_storage_ptr_newkey(nullptr); }
bool rb_ractor_local_storage_value_lookup(rb_ractor_local_key_t key, VALUE* value) {
  VALUE found = rb_hash_lookup2(primitive("extension_storage"), as_key(key), Value::undefined());
  if (!found.is_undefined()) *value = found;
  return !found.is_undefined();
}
VALUE rb_ractor_local_storage_value(rb_ractor_local_key_t key) {
  return rb_hash_lookup(primitive("extension_storage"), as_key(key));
}
void rb_ractor_local_storage_value_set(rb_ractor_local_key_t key, VALUE value) {
  rb_hash_aset(primitive("extension_storage"), as_key(key), value);
}
void* rb_ractor_local_storage_ptr(rb_ractor_local_key_t key) {
  VALUE holder = rb_ractor_local_storage_value(key);
  return holder.is_nil() ? nullptr : std::bit_cast<RData*>(holder)->data;
}
void rb_ractor_local_storage_ptr_set(rb_ractor_local_key_t key, void* data) {
  VALUE holder = rb_ractor_local_storage_value(key);
  if (holder.is_nil())
    return rb_ractor_local_storage_value_set(key, rb_data_object_wrap(nullptr, data, key->type.mark, key->type.free));
  std::bit_cast<RData*>(holder)->data = data;
}

VALUE rb_ractor_make_shareable(VALUE object) { return call_method(rb_cRactor, "make_shareable", {object}); }
VALUE rb_ractor_make_shareable_copy(VALUE object) { return primitive("extension_shareable_copy", {object}); }
bool rb_ractor_shareable_p_continue(VALUE object) { return is_shareable(object); }
VALUE rb_ractor_stdin() { return rb_gv_get("$stdin"); }
VALUE rb_ractor_stdout() { return rb_gv_get("$stdout"); }
VALUE rb_ractor_stderr() { return rb_gv_get("$stderr"); }
void rb_ractor_stdin_set(VALUE io) { rb_gv_set("$stdin", io); }
void rb_ractor_stdout_set(VALUE io) { rb_gv_set("$stdout", io); }
void rb_ractor_stderr_set(VALUE io) { rb_gv_set("$stderr", io); }
