#include "core/binding/engine_name.h"

#include <algorithm>

namespace shinku {

// Each is a part of the paths of a gem's files.
constexpr std::string_view gems_expecting_cruby[] = {
    "/lib/concurrent-ruby/concurrent/",  // Its Map for unknown engines locks its own Mutex twice.
    "/lib/stdlib/prism",                 // It would need ffi. Only this copy matches the parser that is built in.
};

bool expects_cruby_name(std::string_view path) {
  return std::ranges::any_of(gems_expecting_cruby,
                             [&](auto part) { return path.find(part) != std::string_view::npos; });
}

}  // namespace shinku
