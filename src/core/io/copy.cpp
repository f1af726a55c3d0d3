// Copying from one file to another inside the kernel, which can often share the blocks instead.
#include <unistd.h>

#include <algorithm>

#include "core/io/stream.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"

namespace shinku {

// [bytes copied, whether that was all]. It leaves any other kind of stream, and any error, to an ordinary copy. A
// negative length has no limit, and a nil offset means the input's own position.
static Value copy_file(Stream* input, Stream* output, ToInt length, Value offset) {
  constexpr int64_t step_bytes = 1 << 20;
  int64_t total = 0;
  off_t position = offset.is_fixnum() ? offset.as_fixnum() : 0;
  bool is_done = false;
  while (!is_done && (offset.is_nil() || offset.is_fixnum())) {
    TRY(output->flush());
    TRY(output->check_open());
    TRY(input->check_open());
    if (input->has_buffered_input() || input->output.size() > 0) break;
    size_t wanted = length < 0 ? step_bytes : std::min(step_bytes, length - total);
    ssize_t count = copy_file_range(input->descriptor, offset.is_nil() ? nullptr : &position, output->descriptor,
                                    nullptr, wanted, 0);
    // A file that the kernel makes up as it is read seems empty.
    if (count < 0 || (count == 0 && total == 0)) break;
    total += count;
    is_done = count == 0 || total == length;
    TRY(poll());
  }
  return array_of(Value::fixnum(total), Value::boolean(is_done));
}

BUILTINS { define_primitive("io_copy_file", copy_file); }

}  // namespace shinku
