// Variables of every kind, constants, and the frame's own state.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

// Gives the current frame an Env of its own.
void open_env(Builder& b);
// The block that `yield` would call, or false.
Node* method_block(Builder& b);
Node* make_block(Builder& b, Node* code, Node* env, Node* self, Node* context, uint8_t flags = 0);
Node* read_ivar(Builder& b, Node* object, IvarAccess access, Symbol name);
// Adding a variable to the overflow buffer may have to grow it.
inline bool can_write_in_place(IvarAccess access) { return access.is_inline() || !access.adds_variable(); }
void write_ivar(Builder& b, Node* object, IvarAccess access, Symbol name, Node* value);

}  // namespace shinku::jit
