// What Hash's and Set's methods share.
#pragma once

#include "runtime/calls/builtin.h"
#include "runtime/values/hash.h"

namespace shinku {

// For a loop over the entries that may run Ruby: `for (auto [key, value] : Iteration(hash))`.
class Iteration {
 public:
  explicit Iteration(Hash* hash) : hash_(hash) { hash_->begin_iteration(); }
  Iteration(const Iteration&) = delete;
  ~Iteration() { hash_->end_iteration(); }

  [[nodiscard]] Hash::Iterator begin() const { return hash_->begin(); }
  [[nodiscard]] std::nullptr_t end() const { return nullptr; }

 private:
  Hash* hash_;
};

// Empty, and comparing keys as the model does.
inline Hash* new_hash_like(Hash* model, size_t capacity = 0) {
  Hash* hash = new_hash(capacity);
  hash->set_flag(Hash::by_identity_flag, model->has(Hash::by_identity_flag));
  return hash;
}

// Of the same class, with the same default and instance variables.
Hash* duplicate_hash(Hash* hash, size_t spare = 0);

}  // namespace shinku
