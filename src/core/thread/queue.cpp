// Queue and SizedQueue.
#include <utility>

#include "core/thread/arguments.h"
#include "core/thread/mutex.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"

namespace shinku {

namespace {
struct Queue : Native<Queue> {
  Field<Array*> items;
  WaitList takers;
  WaitList givers;
  int64_t capacity = INT64_MAX;
  int64_t waiting_count = 0;
  int counting_process = 0;
  bool is_closed = false;

  void trace(Tracer& tracer) {
    tracer.visit(items);
    tracer.visit(takers);
    tracer.visit(givers);
  }
  // Those that waited before a fork are gone.
  int64_t& waiting() {
    if (std::exchange(counting_process, main_thread->native_id) != main_thread->native_id) waiting_count = 0;
    return waiting_count;
  }
  [[nodiscard]] bool is_full() const { return static_cast<int64_t>(items->size()) >= capacity; }
};
}  // namespace

static Module* closed_queue_error;

static Status check_initialized(Queue* queue) {
  if (queue->items) return success;
  return raise(classes.type_error, Value(queue), " not initialized");
}

static Value initialize(Queue* self, Optional<Value> items) {
  self->items.set(self, new_array());
  if (!items) return self;
  self->items->append(TRY(call_primitive("queue_items"_sym, *items)).as<Array>()->elements());
  return self;
}

static Value set_max(Queue* self, ToInt capacity) {
  if (capacity <= 0) return raise(classes.argument_error, "queue size must be positive");
  self->capacity = capacity;
  self->givers.wake_all();
  return new_integer(capacity);
}

static Value initialize_sized(Queue* self, ToInt capacity) {
  TRY(set_max(self, capacity));
  return initialize(self, {});
}

// Waits until it is ready or closed. False at the timeout.
template <class IsReady>
static Result<bool> wait_until(Queue* queue, WaitList& list, Deadline deadline, IsReady is_ready) {
  TRY(poll());  // An exception that was sent before an item arrives first, even if this thread had yet to wait.
  while (!is_ready() && !queue->is_closed) {
    if (deadline != never && monotonic_now() >= deadline) return false;
    queue->waiting()++;
    Status status = list.wait(queue, deadline);
    queue->waiting()--;
    TRY(status);
  }
  return true;
}

static Result<Deadline> deadline_of(bool never_waits, Hash* keywords) {
  if (!keywords) return never;
  Value timeout;
  TRY(take_keywords(keywords, {"timeout"_sym}, &timeout));
  if (timeout.is_undefined() || timeout.is_nil()) return never;
  if (never_waits) return raise(classes.argument_error, "can't set a timeout if non_block is enabled");
  return deadline_for_timeout(timeout);
}

static Value pop(Queue* self, Optional<Value> non_block, Keywords keywords) {
  TRY(check_initialized(self));
  bool never_waits = non_block && non_block->is_truthy();
  Deadline deadline = TRY(deadline_of(never_waits, keywords));
  if (never_waits && self->items->size() == 0) return raise(classes.thread_error, "queue empty");
  if (!TRY(wait_until(self, self->takers, deadline, [&] { return self->items->size() > 0; }))) return Value::nil();
  Value item = self->items->shift();
  if (self->capacity != INT64_MAX) self->givers.wake_first();
  return item;
}

static Value push(Queue* self, Value item) {
  TRY(check_initialized(self));
  if (self->is_closed) return raise(closed_queue_error, "queue closed");
  self->items->push(item);
  self->takers.wake_first();
  return self;
}

static Value push_when_there_is_room(Queue* self, Value item, Optional<Value> non_block, Keywords keywords) {
  TRY(check_initialized(self));
  bool never_waits = non_block && non_block->is_truthy();
  Deadline deadline = TRY(deadline_of(never_waits, keywords));
  if (never_waits && self->is_full() && !self->is_closed) return raise(classes.thread_error, "queue full");
  if (!TRY(wait_until(self, self->givers, deadline, [&] { return !self->is_full(); }))) return Value::nil();
  return push(self, item);
}

static Value close(Queue* self) {
  self->is_closed = true;
  self->takers.wake_all();
  self->givers.wake_all();
  return self;
}

static Value clear(Queue* self) {
  TRY(check_initialized(self));
  self->items->resize(0);
  self->givers.wake_all();
  return self;
}

static Value is_closed(Queue* self) { return Value::boolean(self->is_closed); }

static Value length(Queue* self) {
  TRY(check_initialized(self));
  return Value::fixnum(self->items->size());
}

static Value is_empty(Queue* self) { return Value::boolean(TRY(length(self)).as_fixnum() == 0); }
static Value max(Queue* self) { return new_integer(self->capacity); }
static Value num_waiting(Queue* self) { return Value::fixnum(self->waiting()); }

BUILTINS {
  closed_queue_error = define_class(classes.object, "ClosedQueueError", classes.stop_iteration);
  add_root(&closed_queue_error);

  Module* queue = define_thread_class("Queue", classes.object, Queue::allocate);
  define_private_method(queue, "initialize", initialize);
  define_method(queue, "push", push);
  define_method(queue, "pop", pop);
  define_method(queue, "close", close);
  define_method(queue, "closed?", is_closed);
  define_method(queue, "clear", clear);
  define_method(queue, "empty?", is_empty);
  define_method(queue, "length", length);
  define_method(queue, "num_waiting", num_waiting);

  Module* sized_queue = define_thread_class("SizedQueue", queue, Queue::allocate);
  define_private_method(sized_queue, "initialize", initialize_sized);
  define_method(sized_queue, "push", push_when_there_is_room);
  define_method(sized_queue, "max", max);
  define_method(sized_queue, "max=", set_max);
}

}  // namespace shinku
