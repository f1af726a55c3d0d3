#include "runtime/values/lookup_name.h"

#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/string.h"

namespace shinku {

std::string_view LookupName::text() const { return existing ? text_of(existing) : given.as<String>()->bytes(); }
EncodingId LookupName::encoding() const { return existing ? encoding_of(existing) : given.as<String>()->encoding(); }

Result<LookupName> coerce_text_to_lookup_name(Value value) {
  String* name = TRY(try_coerce_to_string(value));
  if (!name) return raise(classes.type_error, TRY(inspect(value)), " is not a symbol nor a string");
  if (name->code_range() == CodeRange::broken) {
    return raise(classes.encoding_error, "invalid symbol in encoding ", encoding_name(name->encoding()), " :",
                 TRY(inspect(name)));
  }
  return LookupName{name, find_symbol(name->bytes(), name->encoding())};
}

}  // namespace shinku
