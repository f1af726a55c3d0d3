#include "runtime/errors/backtrace.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "bytecode/instructions.h"
#include "runtime/calls/function.h"
#include "runtime/modules/module.h"
#include "runtime/threads/thread.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

[[gnu::always_inline]] static inline bool has_entry(const FrameView& frame) {
  Function* function = frame.function;
  if (function && !function->is_core()) return true;
  if (function && (function->image->kind != FunctionKind::method || function->has(Function::primitive_flag))) {
    return false;
  }
  Method* method = frame.context->method;
  return method && !method->has(Method::frameless_flag);
}

bool is_visible(const FrameView& frame) { return has_entry(frame); }

Method* implied_each(const Method* method, Value self) {
  if (method->defined_in != classes.enumerable || !method->is_core()) return nullptr;
  Symbol name = method->original_name;
  if (name == "sort"_sym || name == "reverse_each"_sym || name == "to_set"_sym) return nullptr;
  // Compiled code may have removed a literal.
  Method* each = find_method(self.is_nil() ? classes.array : dispatch_class_of(self), "each"_sym);
  return each && each->is_core() ? each : nullptr;
}

static const Code* instruction_of(const FrameView& frame) { return frame.function->code + frame.pc; }

static bool is_in_primitive(const FrameView& frame) {
  Method* method = frame.context->method;
  return method && method->function() && method->function()->has(Function::primitive_flag);
}

// Whether CRuby would call this core method too, where the core's Ruby does. What else that is made of is its own
// business.
static bool is_dispatched(const Method* callee, const FrameView& caller) {
  const Code* pc = instruction_of(caller);
  Symbol name = callee->name;
  if (opcode_at(pc) == Opcode::yield || name == "initialize"_sym || name == "coerce"_sym || name == "<=>"_sym ||
      name == "+"_sym || name == "hash"_sym || name == "inspect"_sym)
    return true;
  if (is_in_primitive(caller)) return false;
  // Otherwise it has gone through __send__, an operator or C++.
  return !find_operand<CallFlags>(pc) || caller.function->unit->symbol(find_operand<Name>(pc)->index) != name;
}

// Enumerator and the classes inside it run whatever they were given.
static bool is_of_enumerator(const Method* method) {
  Module* owner = method->defined_in;
  return owner && owner->name && owner->name->bytes().starts_with("Enumerator");
}

// Not one of constants alone, which CRuby copies.
static bool follows_array_literal(const FrameView& caller) {
  size_t constant_count = 0;
  bool follows = false;
  for (const Code* pc = caller.function->code; pc < instruction_of(caller); pc += info_at(pc).length) {
    Opcode opcode = opcode_at(pc);
    follows = opcode == Opcode::new_array && find_operand<Window>(pc)->count > constant_count;
    constant_count = opcode == Opcode::load_immediate || opcode == Opcode::load_literal ? constant_count + 1 : 0;
  }
  return follows;
}

// CRuby's interpreter does these with no frame. The receiver is nil if compiled code has removed it.
static bool is_built_into_instruction(const Method* callee, Value receiver, const FrameView& caller) {
  Module* owner = callee->defined_in;
  if (!callee->is_core() || (!receiver.is_nil() && dispatch_class_of(receiver) != owner)) return false;
  std::optional<Operator> op = info_at(instruction_of(caller)).op;
  Symbol name = callee->name;
  if (op == Operator::index || op == Operator::index_set) return owner == classes.array || owner == classes.hash;
  if (op == Operator::shift_left) return owner == classes.array || owner == classes.string;
  if (owner == classes.regexp) return name == "=~"_sym;
  bool is_fused = name == "max"_sym || name == "min"_sym || name == "hash"_sym;
  return owner == classes.array && is_fused && follows_array_literal(caller);
}

// Code that asks to look like C, as RubyGems' `require` does.
static bool is_internal(Function* function) { return function->unit->path->bytes().starts_with("<internal:"); }

// Class#new has no frame here. CRuby shows one unless it is called plainly.
static Method* implied_new(const TraceEntry& callee, const FrameView& caller) {
  if (callee.function && callee.function != callee.method->function()) return nullptr;
  const Code* pc = instruction_of(caller);
  std::optional<CallFlags> flags = find_operand<CallFlags>(pc);
  if (!flags) return nullptr;
  Symbol name = caller.function->unit->symbol(find_operand<Name>(pc)->index);
  if (flags->has(CallFlags::super_call) && caller.context->method) name = caller.context->method->original_name;
  bool is_shown = name == "new"_sym && flags->has(CallFlags::has_block);
  return is_shown ? own_method(classes.class_class, name) : nullptr;
}

namespace {

// Takes frames from the innermost outwards, and keeps those that CRuby would have.
class TraceBuilder {
 public:
  explicit TraceBuilder(std::vector<TraceEntry>& entries) : entries_(entries) { entries.clear(); }

  // Returns whether it added user code.
  [[gnu::always_inline]] bool add(const FrameView& frame) {
    Method* method = frame.context->method;
    bool is_user_code = frame.function && !frame.function->is_core();
    if (callee_ && frame.function && !(is_user_code && had_block_)) review_callee(frame, is_user_code);
    callee_ = nullptr;
    if (is_user_code) {
      if (follows_initialize_) add_core_method(implied_new(entries_.back(), frame));
    } else {
      if (!has_entry(frame)) return false;
      if (hidden_ || method->defined_in == classes.enumerable) add_core_method(iterator_under(frame));
      callee_ = method;
      receiver_ = frame.self;
      had_block_ = frame.has_block;
    }
    hidden_ = nullptr;
    follows_initialize_ = false;
    if (is_user_code && is_internal(frame.function)) {
      if (!method) return false;
      while (!entries_.empty() && !entries_.back().function) entries_.pop_back();
      is_user_code = false;
    }
    const TraceEntry entry{is_user_code ? frame.function : nullptr, method, Value::fixnum(frame.pc)};
    entries_.push_back(entry);
    follows_initialize_ = method && method->name == initialize_;
    return is_user_code;
  }

  void finish(bool is_main_stack) {
    if (hidden_ && hidden_->defined_in == classes.enumerator) add_core_method(hidden_);  // Under Enumerator#next.
    // The loader's own calls, such as the require of -r, lie outside all user code.
    auto last = std::ranges::find_if(entries_.rbegin(), entries_.rend(), &TraceEntry::function);
    if (is_main_stack && last != entries_.rend()) entries_.erase(last.base(), entries_.end());
  }

 private:
  [[gnu::noinline]] void review_callee(const FrameView& caller, bool is_user_code) {
    if (is_user_code ? !is_built_into_instruction(callee_, receiver_, caller) : is_dispatched(callee_, caller)) return;
    hidden_ = callee_;
    entries_.pop_back();
    follows_initialize_ = false;
  }

  [[gnu::noinline]] Method* iterator_under(const FrameView& frame) {
    if (entries_.empty()) return nullptr;
    if (hidden_ && is_of_enumerator(frame.context->method))
      return hidden_->defined_in == classes.enumerator ? nullptr : hidden_;
    Method* each = implied_each(frame.context->method, frame.self);
    if (!each || (!entries_.back().function && entries_.back().method->name == each->name)) return nullptr;
    return hidden_ && hidden_->name == each->name ? hidden_ : each;
  }

  void add_core_method(Method* method) {
    if (method) entries_.push_back({nullptr, method, Value::fixnum(0)});
  }

  std::vector<TraceEntry>& entries_;
  const Symbol initialize_ = "initialize"_sym;
  bool follows_initialize_ = false;
  // Of the frame just before, if that is a core method's.
  Method* callee_ = nullptr;
  Value receiver_ = Value::nil();
  bool had_block_ = false;
  Method* hidden_ = nullptr;  // The last that was left out, since the last that was not.
};

}  // namespace

// `after_frame` is given the entries so far and whether the frame was user code. It returns whether to go on.
template <typename AfterFrame>
static Trace* capture(const StackPosition* position, AfterFrame after_frame) {
  // The collector need not see these: the frames keep them alive.
  static thread_local std::vector<TraceEntry> scratch;
  std::vector<TraceEntry>& entries = scratch;
  TraceBuilder builder(entries);
  walk_frames([&](const FrameView& frame) { return after_frame(entries, builder.add(frame)); }, position);
  builder.finish(position || !main_thread || current.fiber == main_thread->root_fiber.get());
  size_t word_count = entries.size() * sizeof(TraceEntry) / sizeof(Value);
  auto* trace = static_cast<Trace*>(new_value_buffer(1 + word_count));
  trace->slots()[0] = Value::fixnum(static_cast<int64_t>(entries.size()));
  heap::write_barrier(trace, trace->slots() + 1, word_count);
  std::copy(entries.begin(), entries.end(), trace->entries().begin());
  return trace;
}

Trace* capture_trace(const StackPosition* position, size_t limit) {
  return capture(position, [limit](const std::vector<TraceEntry>& entries, bool is_user_code) {
    return !is_user_code || entries.size() < limit;
  });
}

Trace* capture_trace_without_middle() {
  constexpr ptrdiff_t innermost = 8000;
  constexpr ptrdiff_t outermost = 2000;
  return capture(nullptr, [](std::vector<TraceEntry>& entries, bool) {
    if (std::ssize(entries) >= innermost + 2 * outermost)
      entries.erase(entries.begin() + innermost, entries.end() - outermost);
    return true;
  });
}

}  // namespace shinku
