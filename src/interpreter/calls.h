// Calls through a site's cache, in full generality. The interpreter's slow paths and compiled code share them.
#pragma once

#include "runtime/calls/block.h"
#include "runtime/calls/frame.h"
#include "runtime/calls/sites.h"
#include "runtime/modules/original_methods.h"

namespace shinku {

// The operands of an instruction that has a call site.
struct CallPoint {
  Function* function;
  const Code* pc;
  CallSite site;
  uint32_t name_index;  // no_index for an operator or an interpolation.
  CallFlags flags;
  uint16_t count;

  [[nodiscard]] Symbol name() const;
  [[nodiscard]] CallCache& cache() const { return cache_at<CallCache>(function->sites, site); }
  // What its records have for `after`, unless it is a super.
  [[nodiscard]] const Method* caller() const { return flags.has(CallFlags::original) ? &core_caller : nullptr; }
  // The Array of names, for the keyword_names flag.
  [[nodiscard]] Array* keyword_names() const;
};
CallPoint call_point_at(Function* function, const Code* pc);

// Whether every call from this site to this shape may go straight to the record's method.
bool is_cacheable(const CallPoint& point, const CallRecord* record);
bool is_megamorphic(const CallCache& cache);
// The site becomes megamorphic.
void give_up_caching(const CallPoint& point);
// As if a call had had such a receiver. A super needs the method that is running.
void expect_receiver(const CallPoint& point, uint32_t shape_id, const Method* running);

// slots holds the receiver and the arguments as the instruction has them. context and self are the caller's.
Value call_at(const CallPoint& point, Value* slots, Block* block, Context* context, Value self);
// The same once any splat has been spread.
Value dispatch_at(const CallPoint& point, CallArguments arguments, Block* block, Context* context, Value self);
// The same for an operator, which first tries its fast paths.
Value operate_at(const CallPoint& point, Value* slots, Block* block, Context* context, Value self);
// The method that the call would reach, or null.
Method* target_at(const CallPoint& point, Value receiver, Context* context);

// What an operator gives without a call, or undefined. It notes the operands' kinds in the profile.
Value apply_operator(Operator op, const Value* operands, uint8_t& seen);
bool has_fast_paths(const Function* function, Operator op);

// Around a call with the catches_break flag. env is the caller's own.
void open_break_target(Env* env, const Block* block);
Value close_break_target(Env* env, Value result);

[[gnu::cold]] Unwind raise_no_block();
// Null after raising.
Method* bind_primitive(Function* function, Name name, ValueSite site);

// What a site with a splat or a Hash of keywords has seen, as the bits of a fixnum: bit n for a splat of n elements.
namespace spread_profile {
constexpr size_t longest = 8;
enum : int64_t { longer = 2 << longest, keywords = 4 << longest };
}  // namespace spread_profile
void note_spread(Value& seen, CallFlags flags, Values arguments);

// In a CallInfo: the arguments are the callee's parameter registers, which compiled code has filled.
constexpr uint32_t bound_arguments = CallInfo::count_mask + 1;
// The CallInfo of such a call.
inline uint32_t bound_call_of(const Function* function) {
  bool is_simple = function->simple_call != UINT32_MAX;
  return is_simple ? function->simple_call : bound_arguments | function->image->parameters.registers();
}

// Fills the parameter registers, which start at registers[1]. is_proc is for a block that is no lambda.
Status bind_arguments(Function* function, CallArguments arguments, bool is_proc, Value* registers);

}  // namespace shinku
