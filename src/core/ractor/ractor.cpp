// Ractor and its ports: what must be atomic or has to wait. The rest is in ractor.rb.
#include "runtime/threads/ractor.h"

#include "core/io/standard_streams.h"
#include "heap/collector.h"
#include "interpreter/tiering.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

struct Port : Native<Port> {
  static constexpr Guard guard = Guard::lock;

  Field<Ractor*> owner;
  Field<Array*> messages;
  int64_t id = 0;
  bool was_closed = false;

  void trace(Tracer& tracer) {
    tracer.visit(owner);
    tracer.visit(messages);
  }
};

Ractor* main_ractor;
int64_t ractor_count = 0;

// A fork ends every Ractor but the main one.
bool has_ended(const Ractor* ractor) { return ractor->outcome || (ractor->thread && !ractor->thread->is_alive()); }
bool is_closed(const Port* port) { return port->was_closed || has_ended(port->owner); }

Port* new_port(Module* klass, Ractor* owner) {
  Port* port = Port::create(klass);
  port->owner.set(port, owner);
  port->messages.set(port, new_array());
  port->id = __atomic_fetch_add(&owner->port_count, 1, __ATOMIC_RELAXED);
  return port;
}

Value finish_port(Port* port) {
  port->freeze();
  mark_shareable(port);
  return port;
}

Ractor* new_ractor(Module* klass) {
  Ractor* ractor = Ractor::create(klass);
  ractor->monitors.set(ractor, new_array());
  set_ivar(ractor, "id"_sym, Value::fixnum(__atomic_add_fetch(&ractor_count, 1, __ATOMIC_RELAXED)));
  set_ivar(ractor, "default_port"_sym, finish_port(new_port(ractor_classes.port, ractor)));
  mark_shareable(ractor);
  return ractor;
}

Ractor* running_ractor() {
  Ractor* ractor = other_ractor();
  return ractor ? ractor : main_ractor;
}

// Drops whatever reaches globals, constants or the variables of modules without a check.
Value begin_isolation(Value /*self*/) {
  run_alone();
  if (ractors_exist) return Value::boolean(false);
  ractors_exist = true;
  invalidate_all_globals();
  invalidate_all_constants();
  // All compiled code depends on this one.
  if (Watchpoint* watchpoint = untraced_watchpoint()) watchpoint->fire();
  return Value::boolean(true);
}

Value create(Module* klass) {
  Ractor* ractor = new_ractor(klass);
  ractor->verbose = verbosity();
  ractor->debug = TRY(read_global(global_named("$DEBUG"_sym)));
  for (int descriptor = 0; descriptor < 3; descriptor++) {
    ractor->streams[descriptor].set(ractor, new_standard_stream(descriptor));
  }
  Thread* thread = Thread::create(classes.thread);
  set_ivar(thread, "ractor"_sym, ractor);
  ractor->thread.set(ractor, thread);
  return ractor;
}

// False if the port is closed.
bool deliver(Port* port, Value message) {
  take_lock();
  if (is_closed(port)) return false;
  port->messages->push(message);
  port->owner->receivers.wake_all();
  return true;
}

Unwind raise_closed() { return raise(ractor_classes.closed_error, "The port was already closed"); }

Value send_message(Port* port, Value message) { return deliver(port, message) ? Value(port) : raise_closed(); }

// Waits until one of the running Ractor's ports has a message, and returns that port.
Result<Port*> wait_for_message(Ractor* ractor, Values ports) {
  while (true) {
    for (Value each : ports) {
      auto* port = each.as<Port>();
      if (port->owner != ractor || (port->was_closed && port->messages->size() == 0)) return raise_closed();
      if (port->messages->size() > 0) return port;
    }
    ractor->receivers.add(ractor, current_thread());
    // As on CRuby, the main Ractor waits for ever without being told of a deadlock.
    Status status = sleep_once(never, ractor != main_ractor);
    ractor->receivers.remove(current_thread());
    TRY(status);
  }
}

Value receive(Port* self) {
  if (self->owner != running_ractor()) {
    return raise(ractor_classes.error, "only allowed from the creator Ractor of this port");
  }
  const Value ports[] = {self};
  return TRY(wait_for_message(self->owner, ports))->messages->shift();
}

Value select(Ractor* ractor, Array* ports) {
  Port* port = TRY(wait_for_message(ractor, ports->elements()));
  return array_of(port, port->messages->shift());
}

Value close(Port* self) {
  if (self->owner != running_ractor())
    return raise(ractor_classes.error, "closing port by other ractors is not allowed");

  self->was_closed = true;
  self->owner->receivers.wake_all();
  return self;
}

Value monitor(Ractor* self, Port* port) {
  if (!has_ended(self)) {
    self->monitors->push(port);
    return Value::boolean(true);
  }
  TRY(send_message(port, self->outcome ? self->outcome : "exited"_sym));
  return Value::boolean(false);
}

Value unmonitor(Ractor* self, Port* port) {
  for (size_t index = self->monitors->size(); index-- > 0;) {
    if (self->monitors->at(index) == port) self->monitors->splice(index, 1, {});
  }
  return self;
}

Value announce_end(Ractor* ractor, ToSymbol outcome) {
  ractor->outcome = outcome;
  while (auto* port = ractor->monitors->shift().try_as<Port>()) deliver(port, outcome.value);
  return Value::nil();
}

// The result is not copied, so only one Ractor may have it.
Value take_result(Ractor* ractor) {
  if (!ractor->successor) ractor->successor.set(ractor, running_ractor());
  if (ractor->successor == running_ractor()) return get_ivar_or_nil(ractor, "result"_sym);
  return raise(ractor_classes.error, "Only the successor ractor can take a value");
}

Value inspect_port(Port* self) {
  int64_t owner_id = get_ivar(self->owner.get(), "id"_sym).as_fixnum();
  return format_message({"#<Ractor::Port to:#", owner_id, " id:", self->id, ">"});
}

void define_classes() {
  Module* ractor = define_class(classes.object, "Ractor", classes.object);
  Module* error = define_class(ractor, "Error", classes.runtime_error);
  ractor_classes = {.ractor = ractor,
                    .port = define_class(ractor, "Port", classes.object),
                    .moved_object = define_class(ractor, "MovedObject", classes.basic_object),
                    .error = error,
                    .isolation_error = define_class(ractor, "IsolationError", error),
                    .closed_error = define_class(ractor, "ClosedError", classes.stop_iteration)};
  heap::add_roots([](Tracer& tracer) {
    tracer.visit_words(&ractor_classes, sizeof ractor_classes / sizeof(Value));
    tracer.visit(main_ractor);
  });
  set_allocator(ractor, nullptr);
  set_allocator(ractor_classes.moved_object, nullptr);
  set_allocator(ractor_classes.port, [](Module* klass) -> Value { return new_port(klass, running_ractor()); });
}

}  // namespace

BUILTINS {
  define_classes();
  main_ractor = new_ractor(ractor_classes.ractor);
  define_method(ractor_classes.ractor, "monitor", monitor);
  define_method(ractor_classes.ractor, "unmonitor", unmonitor);
  define_primitive("begin_isolation", begin_isolation);
  define_primitive("new_ractor", create);
  define_primitive(
      "main_ractor", +[](Value) -> Value { return main_ractor; });
  define_primitive(
      "running_ractor", +[](Value) -> Value { return running_ractor(); });
  define_primitive(
      "other_ractor", +[](Value) { return Value::cell_or_nil(other_ractor()); });
  define_primitive(
      "ractor_thread", +[](Ractor* ractor) -> Value { return ractor->thread.get(); });
  define_primitive(
      "ractor_ended?", +[](Ractor* ractor) { return Value::boolean(has_ended(ractor)); });
  define_primitive("ractor_announce_end", announce_end);
  define_primitive("ractor_take_result", take_result);
  define_primitive("ractor_select", select);

  Module* port = ractor_classes.port;
  define_private_method(port, "initialize", finish_port);
  define_method(port, "receive", receive);
  define_method(port, "close", close);
  define_method(
      port, "closed?", +[](Port* self) { return Value::boolean(is_closed(self)); });
  define_method(port, "inspect", inspect_port);
  define_primitive("port_send", send_message);
}

}  // namespace shinku
