#include "jit/code_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include "heap/machine.h"
#include "jit/back_end.h"

namespace shinku::jit::code_memory {

namespace {

constexpr size_t most_reserved_bytes = size_t{512} << 20;
constexpr size_t alignment = 32;

size_t used_bytes;
uint8_t* first_byte;

// Just below the executable, if that is free. Empty if there is no address space for it.
std::span<uint8_t> region() {
  static const auto reserved = []() -> std::span<uint8_t> {
    size_t size = std::min(most_reserved_bytes, heap::address_space_limit() / 16);
    uintptr_t wanted = (reinterpret_cast<uintptr_t>(is_near) & -most_reserved_bytes) - most_reserved_bytes - size;
    void* memory =
        mmap(std::bit_cast<void*>(wanted), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return {};
    return {static_cast<uint8_t*>(memory), size};
  }();
  return reserved;
}

// By size.
std::multimap<size_t, uint8_t*>& gaps() {
  static auto* all = new std::multimap<size_t, uint8_t*>;
  return *all;
}

uint8_t* find_room(size_t size) {
  if (auto gap = gaps().lower_bound(size); gap != gaps().end()) {
    auto [gap_size, start] = *gap;
    gaps().erase(gap);
    if (gap_size > size) gaps().emplace(gap_size - size, start + size);
    return start;
  }
  if (size > region().size() - used_bytes) return nullptr;
  first_byte = region().data();
  used_bytes += size;
  return first_byte + used_bytes - size;
}

}  // namespace

bool is_near(uintptr_t target) {
  auto distance = static_cast<int64_t>(target - reinterpret_cast<uintptr_t>(region().data()));
  return distance < INT32_MAX && distance > INT32_MIN + static_cast<int64_t>(region().size());
}

void reserve() { region(); }

bool is_allowed() {
  static void* const trial = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mprotect(trial, 1, PROT_READ | PROT_EXEC) == 0 && mprotect(trial, 1, PROT_NONE) == 0;
}

std::span<uint8_t> add(std::span<const uint8_t> bytes, std::span<const Link> links) {
  size_t size = (bytes.size() + alignment - 1) / alignment * alignment;
  uint8_t* start = is_allowed() ? find_room(size) : nullptr;
  if (!start) return {};
  Writable writable({start, size});
  std::ranges::copy(bytes, start);
  for (Link link : links) {
    auto distance =
        static_cast<int32_t>(link.target - reinterpret_cast<uintptr_t>(start + link.offset + sizeof(int32_t)));
    std::memcpy(start + link.offset, &distance, sizeof distance);
  }
  return {start, size};
}

void release(std::span<uint8_t> code) {
  if (!code.empty()) gaps().emplace(code.size(), code.data());
}

bool contains(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(first_byte) < used_bytes;
}

Writable::Writable(std::span<uint8_t> code) : code_(code) { protect(PROT_READ | PROT_WRITE); }
Writable::~Writable() {
  protect(PROT_READ | PROT_EXEC);
  publish_code(code_);
}

void Writable::protect(int access) const {
  size_t before = reinterpret_cast<uintptr_t>(code_.data()) % getpagesize();
  if (mprotect(code_.data() - before, before + code_.size(), access) == 0) return;
  std::perror("shinku: cannot protect compiled code (--no-jit runs without it)");
  std::abort();
}

}  // namespace shinku::jit::code_memory
