#include "runtime/backtrace.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "bytecode/instructions.h"
#include "runtime/function.h"
#include "runtime/module.h"
#include "runtime/string.h"
#include "runtime/symbol.h"
#include "runtime/thread.h"

namespace shinku {

bool is_visible(const FrameView& frame) {
  Function* function = frame.function;
  if (function && !function->is_core()) return true;
  if (function && (function->image->kind != FunctionKind::method || function->has(Function::primitive_flag))) {
    return false;
  }
  Method* method = frame.context->method;
  return method && !method->has(Method::frameless_flag);
}

Method* implied_each(const Method* method, Value self) {
  if (method->defined_in != classes.enumerable || !method->is_core()) return nullptr;
  Symbol name = method->original_name;
  if (name == "sort"_sym || name == "reverse_each"_sym) return nullptr;  // They yield afterwards.
  // Compiled code may have removed a literal.
  Method* each = find_method(self.is_nil() ? classes.array : dispatch_class_of(self), "each"_sym);
  return each && each->is_core() ? each : nullptr;
}

static bool is_in_primitive(const FrameView& frame) {
  Method* method = frame.function && frame.function->is_core() ? frame.context->method.get() : nullptr;
  return method && method->function() && method->function()->has(Function::primitive_flag);
}

// Code that asks to look like C, as RubyGems' `require` does.
static bool is_internal(Function* function) { return function->unit->path->bytes().starts_with("<internal:"); }

// Class#new has no frame here. CRuby shows one unless it is called plainly.
static Method* implied_new(const TraceEntry& callee, const FrameView& caller) {
  if (!callee.method || callee.method->name != "initialize"_sym) return nullptr;
  if (callee.function && callee.function != callee.method->function()) return nullptr;
  const Code* pc = caller.function->code + caller.pc;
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
  bool add(const FrameView& frame) {
    bool is_user_code = frame.is_user_code();
    // The core methods that a primitive is made of are its own business.
    if (std::exchange(follows_core_method_, false) && is_in_primitive(frame)) {
      hidden_ = entries_.back().method;
      entries_.pop_back();
    }
    if (!is_user_code && !is_visible(frame)) return false;
    if (!entries_.empty()) add_core_method(is_user_code ? implied_new(entries_.back(), frame) : each_under(frame));
    hidden_ = nullptr;
    follows_core_method_ = !is_user_code;
    if (is_user_code && is_internal(frame.function)) {
      if (!frame.context->method) return false;
      while (!entries_.empty() && !entries_.back().function) entries_.pop_back();
      is_user_code = false;
    }
    entries_.push_back({is_user_code ? frame.function : nullptr, frame.context->method, Value::fixnum(frame.pc)});
    return is_user_code;
  }

  void finish(bool is_main_stack) {
    if (hidden_ && hidden_->defined_in == classes.enumerator) add_core_method(hidden_);  // Under Enumerator#next.
    // The loader's own calls, such as the require of -r, lie outside all user code.
    auto last = std::ranges::find_if(entries_.rbegin(), entries_.rend(), &TraceEntry::function);
    if (is_main_stack && last != entries_.rend()) entries_.erase(last.base(), entries_.end());
  }

 private:
  Method* each_under(const FrameView& frame) {
    Method* each = implied_each(frame.context->method, frame.self);
    if (!each || (!entries_.back().function && entries_.back().method->name == each->name)) return nullptr;
    return hidden_ && hidden_->name == each->name ? hidden_ : each;
  }

  void add_core_method(Method* method) {
    if (method) entries_.push_back({nullptr, method, Value::fixnum(0)});
  }

  std::vector<TraceEntry>& entries_;
  bool follows_core_method_ = false;
  Method* hidden_ = nullptr;  // The last that was left out, since the last that was not.
};

}  // namespace

Trace* capture_trace(const StackPosition* position, size_t limit) {
  // The collector need not see these: the frames keep them alive.
  static thread_local std::vector<TraceEntry> scratch;
  std::vector<TraceEntry>& entries = scratch;
  TraceBuilder builder(entries);
  walk_frames([&](const FrameView& frame) { return !builder.add(frame) || entries.size() < limit; }, position);
  builder.finish(position || !main_thread || current.fiber == main_thread->root_fiber.get());
  size_t word_count = entries.size() * sizeof(TraceEntry) / sizeof(Value);
  auto* trace = static_cast<Trace*>(new_value_buffer(1 + word_count));
  trace->slots()[0] = Value::fixnum(static_cast<int64_t>(entries.size()));
  heap::write_barrier(trace, trace->slots() + 1, word_count);
  std::copy(entries.begin(), entries.end(), trace->entries().begin());
  return trace;
}

}  // namespace shinku
