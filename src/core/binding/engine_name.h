// Some gems choose their code by RUBY_ENGINE, and do badly on a name that they do not know.
#pragma once

#include <string_view>

namespace shinku {

// Whether the file belongs to one whose path for CRuby suits us. There the compiler reads RUBY_ENGINE as "ruby".
bool expects_cruby_name(std::string_view path);

}  // namespace shinku
