// Compiled code as it is kept outside the process: the image, the compiler's warnings, a key and a checksum.
#pragma once

#include <array>

#include "compiler/compile.h"

namespace shinku {

using CodeKey = std::array<uint64_t, 2>;

// Stands for this compiler with these options, the path among them.
CodeKey key_of_options(const CompileOptions& options);
// The same, and the source.
CodeKey key_of_source(CodeKey options_key, std::string_view source);

// The result has no error and no probes.
std::string store_code(const CompileResult& result, CodeKey key);
// The image, which lies at the start of the bytes, so they must be aligned. It fills in the rest of the result.
// Null if they are damaged or have another key. The checksum finds accidents only: whoever can write them runs code.
const UnitImage* restore_code(std::string_view bytes, CodeKey key, CompileResult& result);

}  // namespace shinku
