#include "runtime/backtrace.h"

#include <utility>
#include <vector>

#include "runtime/function.h"
#include "runtime/string.h"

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

static bool is_in_primitive(const FrameView& frame) {
  Method* method = frame.function && frame.function->is_core() ? frame.context->method.get() : nullptr;
  return method && method->function() && method->function()->has(Function::primitive_flag);
}

// Code that asks to look like C, as RubyGems' `require` does.
static bool is_internal(Function* function) { return function->unit->path->bytes().starts_with("<internal:"); }

Trace* capture_trace(const StackPosition* position, size_t limit) {
  // The collector need not see these: the frames keep them alive.
  static thread_local std::vector<TraceEntry> scratch;
  std::vector<TraceEntry>& entries = scratch;
  entries.clear();
  bool follows_core_method = false;
  walk_frames(
      [&](const FrameView& frame) {
        bool is_user_code = frame.function && !frame.function->is_core();
        // The core methods that a primitive is made of are its own business.
        if (std::exchange(follows_core_method, false) && is_in_primitive(frame)) entries.pop_back();
        if (!is_user_code && !is_visible(frame)) return true;
        follows_core_method = !is_user_code;
        if (is_user_code && is_internal(frame.function)) {
          if (!frame.context->method) return true;
          while (!entries.empty() && !entries.back().function) entries.pop_back();
          is_user_code = false;
        }
        entries.push_back({is_user_code ? frame.function : nullptr, frame.context->method, Value::fixnum(frame.pc)});
        return !is_user_code || entries.size() < limit;
      },
      position);
  size_t word_count = entries.size() * sizeof(TraceEntry) / sizeof(Value);
  auto* trace = static_cast<Trace*>(new_value_buffer(1 + word_count));
  trace->slots()[0] = Value::fixnum(static_cast<int64_t>(entries.size()));
  heap::write_barrier(trace, trace->slots() + 1, word_count);
  std::copy(entries.begin(), entries.end(), trace->entries().begin());
  return trace;
}

}  // namespace shinku
