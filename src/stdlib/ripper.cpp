// Plays the script of a source to a Ripper.
#include <array>

#include "compiler/ripper/script.h"
#include "loader/parser_stack.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

using ripper::Event;

struct EventInfo {
  std::string_view name;
  int arity;
};

constexpr auto events = std::to_array<EventInfo>({
#define EVENT(name, text, arity) {text, arity},
#include "compiler/ripper/events.def"
});

// What the Array that a Ripper shares with the player holds.
enum Slot : uint8_t { line_slot, column_slot, state_slot, token_slot, encoding_slot, error_slot, end_seen_slot };

Symbol method_for(Event event) {
  switch (event) {
    case Event::compile_error: return "compile_error"_sym;
    case Event::warn: return "warn"_sym;
    case Event::warning: return "warning"_sym;
    default: return intern("on_" + std::string(events[size_t(event)].name));
  }
}

bool is_error(Event event) {
  return event == Event::compile_error ||
         (size_t(event) < events.size() && events[size_t(event)].name.ends_with("_error"));
}

class Player {
 public:
  Player(Value receiver, Array* status, const ripper::Script& script)
      : receiver_(receiver), status_(status), script_(script), results_(new_array(script.steps.size())) {}

  Value play() {
    for (const ripper::Step& step : script_.steps) results_->push(TRY(run(step)));
    return results_->at(size_t(script_.result));
  }

 private:
  [[nodiscard]] Value argument(const ripper::Step& step, size_t index) const {
    return results_->at(size_t(script_.arguments[step.first_argument + index]));
  }

  Value run(const ripper::Step& step) {
    switch (step.event) {
      case Event::make_nil: return Value::nil();
      case Event::make_false: return Value::boolean(false);
      case Event::make_integer: return Value::fixnum(int32_t(step.first_argument));
      case Event::make_symbol: return new_symbol(step.text);
      case Event::make_string: return new_string(step.text, script_.encoding);
      case Event::make_array: {
        Array* list = new_array(step.argument_count);
        for (size_t index = 0; index < step.argument_count; index++) list->push(argument(step, index));
        return list;
      }
      default: return dispatch(step);
    }
  }

  Value dispatch(const ripper::Step& step) {
    Value token = step.text.data() ? Value(new_string(step.text, script_.encoding)) : Value::nil();
    status_->store(line_slot, Value::fixnum(step.place.line));
    status_->store(column_slot, Value::fixnum(step.place.column));
    status_->store(state_slot, Value::fixnum(step.place.state));
    status_->store(token_slot, token);
    if (is_error(step.event)) status_->store(error_slot, Value::boolean(true));
    if (step.event == Event::data_marker) status_->store(end_seen_slot, Value::boolean(true));

    Symbol& method = methods_[size_t(step.event)];
    if (!method) method = method_for(step.event);
    if (ripper::is_scanner_event(step.event)) return call(receiver_, method, token);
    constexpr size_t most_arguments = 7;
    std::array<Value, 1 + most_arguments> slots;
    slots[0] = receiver_;
    for (size_t index = 0; index < step.argument_count; index++) slots[1 + index] = argument(step, index);
    return send(receiver_, method, {slots.data(), {step.argument_count}});
  }

  Value receiver_;
  Array* status_;
  const ripper::Script& script_;
  Array* results_;
  std::array<Symbol, size_t(Event::make_nil)> methods_{};
};

Value parse(Value receiver, String* source, ToInt first_line, Array* status) {
  std::string text(source->bytes());
  EncodingId encoding = source->encoding();
  ripper::Script script;
  TRY(call_with_parser_stack(text.size(), [&](uintptr_t limit) {
    script = ripper::script_for(text, encoding, int32_t(first_line.value), limit);
  }));
  if (!script.bad_encoding.empty()) {
    if (find_encoding(script.bad_encoding))
      return raise(classes.argument_error, script.bad_encoding, " is not ASCII compatible");
    return raise(classes.argument_error, "unknown encoding name: ", script.bad_encoding);
  }
  status->store(encoding_slot, new_string({}, script.encoding));
  return Player(receiver, status, script).play();
}

Value event_table(Value of_scanner) {
  Array* table = new_array();
  for (size_t index = 0; index < events.size(); index++)
    if (ripper::is_scanner_event(Event(index)) == of_scanner.is_truthy())
      table->push(array_of(new_symbol(events[index].name), Value::fixnum(events[index].arity)));
  return table;
}

}  // namespace

BUILTINS {
  define_primitive("ripper_parse", parse);
  define_primitive("ripper_events", event_table);
}

}  // namespace shinku
