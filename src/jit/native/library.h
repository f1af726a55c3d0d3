// The archives that this process has been given.
#pragma once

#include "jit/native/archive.h"

namespace shinku::jit::native {

// One that is for another build is only counted. Unless the bytes last as long as the process, they are copied.
void add_archive(std::string_view bytes, bool is_lasting = false);
bool has_archives();
// From the latest archive that has it. Empty if none has.
Words find_record(uint64_t key);

}  // namespace shinku::jit::native
