// Kernel#syscall, which makes a system call by its number.
#include <unistd.h>

#include <cerrno>

#include "core/system/system_call.h"

namespace shinku {

// A String stands for the address of its bytes, which the call may change.
static Result<long> word_for(Value argument) {
  String* text = TRY(try_coerce_to_string(argument));
  if (!text) return TRY(coerce_to_int(argument));
  TRY(check_mutable(text));
  size_t size = text->size();
  text->resize(size + 1);  // For a NUL after it.
  char* bytes = text->writable_bytes();
  text->resize(size);
  return reinterpret_cast<long>(bytes);
}

static Value call_by_number(Value /*self*/, Rest arguments) {
  TRY(warn(WarningLevel::verbose, {"syscall may be removed from a future version of Ruby; use Fiddle instead"}));
  long words[8] = {};
  if (arguments.empty()) return raise(classes.argument_error, "too few arguments for syscall");
  if (arguments.size() > std::size(words)) return raise(classes.argument_error, "too many arguments for syscall");
  words[0] = TRY(coerce_to_int(arguments[0]));
  for (size_t index = 1; index < arguments.size(); index++) words[index] = TRY(word_for(arguments[index]));
  long result = syscall(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
  return result == -1 ? raise_errno(errno, {"syscall"}) : new_integer(result);
}

BUILTINS { define_module_function(classes.kernel, "syscall", call_by_number); }

}  // namespace shinku
