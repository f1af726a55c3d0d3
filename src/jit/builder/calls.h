// Finding what a call reaches, and calling it.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

// The code comes to rely on the result. Null if the method cannot be called directly.
CallRecord* lookup(Builder& b, uint32_t shape_id, Symbol name, const Method* after = nullptr);
// The same, but it relies on the absence of a method too.
CallRecord* lookup_any(Builder& b, uint32_t shape_id, Symbol name, const Method* after = nullptr);

// Through the site, with a case for each method that it has seen.
Node* dispatch(Builder& b, const CallPoint& point, const Call& call);
// What add_method_cases leaves to a general call.
struct Remainder {
  bool is_needed;  // The site has seen more than the cases cover.
  ShapeSets sets;  // Those that the cases test.
};
Remainder add_method_cases(Builder& b, std::vector<Case>& cases, const CallPoint& point, const Call& call,
                           const Method* after = nullptr);
// The method is looked up at run time.
Node* call_generally(Builder& b, const CallPoint& point, const Call& call, const ShapeSets& sets = {});
const GeneralCall* keep_call(Builder& b, const CallPoint& point, uint32_t info, const ShapeSets& sets = {});

// These inline what they can.
Node* invoke(Builder& b, Method* method, const Call& call);
Node* invoke_block(Builder& b, Node* block, const Call& call);
// This makes a real call.
Node* call_entry(Builder& b, Method* method, const Call& call);

}  // namespace shinku::jit
