// A training run notes which code is wanted. At its end, when the profiles are at their fullest, it compiles all of
// that once more as portable code.
#pragma once

#include "jit/native/archive.h"
#include "jit/occasion.h"

namespace shinku::jit::native {

void start_training();
bool is_training();
void note_occasion(const Occasion& occasion);
// A file that has been loaded, which tells later whether the training is stale.
void note_source(Unit* unit, std::string_view source);
// Whether this process has anything to add. A forked one starts with nothing.
bool has_learned();

// The earlier archive, which may be empty, with all that this process has learned.
std::string finish_training(std::string_view earlier);

struct Source {
  std::string_view path;
  uint64_t hash;  // Of its text.
};
std::vector<Source> sources_in(const Archive& training);
// What a program needs of it, which is all but those.
std::string without_sources(const Archive& training);

}  // namespace shinku::jit::native
