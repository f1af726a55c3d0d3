// Text that is put together outside the heap, and then copied into a String.
#pragma once

#include <string>

#include "heap/outside.h"
#include "runtime/errors/errors.h"
#include "runtime/values/string.h"

namespace shinku {

// A std::string would end the process if there were no memory for it. This one stops growing instead, and raises
// NoMemoryError when its text is asked for, so whoever writes to it has nothing to check.
class ScratchText {
 public:
  void operator+=(char byte) {
    if (has_room_for(1)) text_ += byte;
  }
  void operator+=(std::string_view bytes) {
    if (has_room_for(bytes.size())) text_ += bytes;
  }
  void append(size_t count, char byte) {
    if (has_room_for(count)) text_.append(count, byte);
  }
  void reserve(size_t extra) {
    if (has_room_for(extra)) text_.reserve(text_.size() + extra);
  }

  // For a writer that needs a std::string, and that adds about this much to it.
  Result<std::string*> lend(size_t extra) {
    if (!has_room_for(extra)) return raise_no_memory();
    return &text_;
  }

  [[nodiscard]] Result<std::string_view> bytes() const {
    if (is_refused_) return raise_no_memory();
    return std::string_view(text_);
  }
  [[nodiscard]] Result<String*> to_string(EncodingId encoding) const {
    TRY(check_string_size(text_.size()));
    return new_string(TRY(bytes()), encoding);
  }

 private:
  bool has_room_for(size_t extra) { return extra <= text_.capacity() - text_.size() || may_grow_by(extra); }

  // While the std::string doubles, its two buffers exist at once.
  [[gnu::noinline]] bool may_grow_by(size_t extra) {
    is_refused_ = is_refused_ || extra > String::max_size || !heap::can_malloc((text_.size() + extra) * 3);
    return !is_refused_;
  }

  std::string text_;
  bool is_refused_ = false;
};

}  // namespace shinku
