#include "core/binding/engine_name.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <string>

namespace shinku {

// Each is a part of the paths of a gem's files. docs/gems.md lists them for users.
constexpr std::string_view gems_expecting_cruby[] = {
    "/lib/stdlib/rubygems.rb",           // Its `require` would show in backtraces, and it would replace `warn`.
    "/lib/concurrent-ruby/concurrent/",  // Its Map for unknown engines locks its own Mutex twice.
    "/lib/thread_safe.rb",               // It would define no Array or Hash, and warn.
    "/lib/thread_safe/cache.rb",
    "/lib/rubocop/ast/processed_source.rb",  // It would stop at the first syntax error.
    "/lib/stdlib/prism",                     // These would need ffi.
    "/lib/prism.rb",
    "/lib/prism/serialize.rb",
    "/lib/fiddle.rb",
    "/ext/prism/extconf.rb",  // These would build nothing, and expect the engine to have the library.
    "/ext/fiddle/extconf.rb",
    "/ext/io/console/extconf.rb",
    "/ext/ffi_c/extconf.rb",
    "/ext/debug_inspector/extconf.rb",
    "/ext/redis_client/hiredis/extconf.rb",
    "/lib/ffi.rb",
    "/ext/skiptrace/extconf.rb",  // bindex would not define Exception#bindings, which Rails' error pages call.
    "/lib/skiptrace.rb",
    "/ext/bootsnap/extconf.rb",  // It would build nothing, though it requires its extension on all engines but JRuby.
};

bool expects_cruby_name(std::string_view path) {
  // RubyGems runs it from its own folder.
  if (char folder[PATH_MAX]; path == "extconf.rb" && getcwd(folder, sizeof folder)) {
    return expects_cruby_name(std::string(folder) + "/extconf.rb");
  }
  return std::ranges::any_of(gems_expecting_cruby,
                             [&](auto part) { return path.find(part) != std::string_view::npos; });
}

}  // namespace shinku
