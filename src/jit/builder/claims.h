// Claiming objects, once threads have run in parallel. Whatever reads or writes an object needs one of these first.
// They add nothing while threads take turns. interpreter/claims.cpp does the same for the interpreter.
#pragma once

#include "jit/builder/activation.h"
#include "runtime/parallel/updates.h"

namespace shinku::jit {

void claim(Builder& b, Node* cell, Access access, Node* key = nullptr);
void claim_with_shape(Builder& b, Node* cell, Access access, uint32_t shape_id);
void claim_receiver(Builder& b, const Call& call, Access access);
void claim_if_cell(Builder& b, Node* value, Access access, Node* key = nullptr);
Intent intent(Builder& b);
// For an instruction that may start an update. The key is as claim_for_instruction takes it.
void claim_as_intended(Builder& b, Node* receiver, Node* key);
// Reads with the claims that the instruction's intent calls for.
Node* read_variable(Builder& b, Node* holder, const Case& read);
// The immediate of a loop's poll.
int64_t describe_poll(Builder& b);

}  // namespace shinku::jit
