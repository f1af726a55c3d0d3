// Ractors as the runtime knows them: whose thread is running, and what that thread may touch.
//
// No check is made until the first Ractor.new sets ractors_exist. From then on no cache or compiled code holds a
// way to anything that the main Ractor alone may use, so those accesses reach the checks below. The core library's own
// code is exempt.
#pragma once

#include "runtime/modules/module.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/thread.h"

namespace shinku {

// A Thread has its Ractor in the hidden variable `ractor`, which is unset or nil for the main one.
struct Ractor : Native<Ractor> {
  static constexpr Guard guard = Guard::lock;

  Field<Thread*> thread;     // Its main thread. Null for the main Ractor.
  Field<Array*> monitors;    // The ports that are told of its end.
  Field<Ractor*> successor;  // The one that has taken its value.
  Field<Value> streams[3];   // $stdin, $stdout and $stderr.
  WaitList receivers;        // Those of its threads that wait for a message.
  Value verbose = Value::nil();
  Value debug = Value::nil();
  Symbol outcome;  // :exited or :aborted, once it has ended.
  int64_t port_count = 0;

  void trace(Tracer& tracer);
};

struct RactorClasses {
  Module* ractor;
  Module* port;
  Module* moved_object;
  Module* error;
  Module* isolation_error;
  Module* closed_error;
};
extern RactorClasses ractor_classes;

extern bool ractors_exist;
// Fire the watchpoints of every global and every constant's name.
void invalidate_all_globals();
void invalidate_all_constants();

// Null for the main Ractor.
Ractor* ractor_of(Cell* thread);
inline Ractor* other_ractor() { return ractors_exist ? ractor_of(current.thread) : nullptr; }
// The running Ractor's $VERBOSE.
Value& verbosity();

// Each raises Ractor::IsolationError if the running thread may not do so.
Status check_global_access(const Global* global);
Status check_global_table_access();
Status check_class_variable_access(Module* module, Symbol name);
Status check_constant_read(Module* owner, Symbol name, Value value, bool is_lexical);
Status check_constant_write(Value value);
Status check_ivar_write(Value object, Symbol name);
// As get_ivar_or_nil.
Value get_ivar_checked(Value object, Symbol name);
// Whether the instance variables of such objects need those two.
bool has_guarded_ivars(Module* klass);

// A method from define_method belongs to the Ractor that defined it, unless its Proc was shareable.
void note_block_method(const Block* original, Block* body);
bool is_callable_anywhere(const Block* body);
Status check_block_method_call(const Block* body);

}  // namespace shinku
