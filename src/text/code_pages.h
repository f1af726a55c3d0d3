// What the system's iconv lacks, or has otherwise than Ruby does.
#pragma once

#include "text/encoding.h"

namespace shinku {

// The Unicode characters for the 128 bytes from 0x80, with zero for none. Null unless iconv lacks the code page.
const char16_t* own_code_page(EncodingId);

// These override iconv. Zero stands for no character.
std::optional<uint32_t> corrected_to_unicode(uint32_t native, EncodingId);
std::optional<uint32_t> corrected_from_unicode(uint32_t code, EncodingId);

}  // namespace shinku
