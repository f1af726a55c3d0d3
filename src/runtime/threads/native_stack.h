// Native stacks, and moving between them. The chain of frame pointers ends in zero at the base of each.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

// 8 MB, or more if RUBY_THREAD_VM_STACK_SIZE asks for it.
size_t main_stack_bytes();
// The same, but less in a small address space.
size_t thread_stack_bytes();
constexpr size_t fiber_stack_bytes = size_t{1} << 20;
// Kept free below the floor, for raising SystemStackError and for C libraries, which never check.
constexpr size_t stack_reserve_bytes = size_t{128} << 10;

// These return the low end, below which a guard lies, or null.
char* map_stack(size_t bytes);
char* take_fiber_stack();
void return_fiber_stack(char* stack);

// Calls the function on the stack whose high end is given, or further down this one for null.
extern "C" void shinku_call_on_stack(void* data, void (*function)(void* data), void* stack_base);

// Saves the registers on this stack and its pointer in *from, and carries on where another stack was left.
extern "C" void shinku_switch_stack(void** from, void* to);
// What to switch to for the entry, which must never return, to start on a fresh stack.
void* prepare_stack(char* stack_base, void (*entry)());

}  // namespace shinku
