#include "core/binding/engine_name.h"

#include <algorithm>

namespace shinku {

// Each is a part of the paths of a gem's files. docs/gems.md lists them for users.
constexpr std::string_view gems_expecting_cruby[] = {
    "/lib/stdlib/rubygems.rb",           // Its `require` would show in backtraces, and it would replace `warn`.
    "/lib/concurrent-ruby/concurrent/",  // Its Map for unknown engines locks its own Mutex twice.
    "/lib/stdlib/prism",                 // It would need ffi, as would the next two.
    "/lib/prism.rb",
    "/lib/fiddle",
    "/ext/prism/extconf.rb",  // These would build nothing, and expect the engine to have the library.
    "/ext/fiddle/extconf.rb",
    "/ext/io/console/extconf.rb",
    "/ext/ffi_c/extconf.rb",
    "/lib/ffi.rb",
};

bool expects_cruby_name(std::string_view path) {
  return std::ranges::any_of(gems_expecting_cruby,
                             [&](auto part) { return path.find(part) != std::string_view::npos; });
}

}  // namespace shinku
