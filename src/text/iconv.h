// The system's iconv, which holds the tables of the legacy encodings.
#pragma once

#include "text/encoding.h"

namespace shinku {

// Empty if the encoding is converted by hand or not at all.
std::string_view iconv_name(EncodingId);

}  // namespace shinku
