// Changing the case of a String by Unicode's rules.
#pragma once

#include "runtime/values/string.h"
#include "text/unicode.h"

namespace shinku {

// A new String. It raises for broken text.
Result<String*> with_unicode_case(String* string, CaseChange change, CaseRules rules);

}  // namespace shinku
