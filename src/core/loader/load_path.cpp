// Reads a folder for the index in load_path.rb.
#include <dirent.h>
#include <sys/stat.h>

#include <ctime>
#include <memory>

#include "runtime/builtin.h"
#include "runtime/hash.h"
#include "runtime/string.h"

namespace shinku {

// A Hash with its names as binary keys. nil if it cannot be read, or is so new that it may still be being filled.
static Value list_settled_folder(String* path) {
  constexpr time_t seconds_to_settle = 10;
  std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path->c_string()), closedir);
  struct stat status {};
  if (!folder || fstat(dirfd(folder.get()), &status) != 0 || status.st_mtime > time(nullptr) - seconds_to_settle)
    return Value::nil();
  Hash* names = new_hash();
  while (const dirent* entry = readdir(folder.get())) {
    String* name = new_string(entry->d_name, EncodingId::binary);
    name->freeze();
    TRY(names->store(name, Value::boolean(true)));
  }
  return names;
}

BUILTINS { define_primitive("list_settled_folder", list_settled_folder); }

}  // namespace shinku
