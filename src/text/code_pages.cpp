#include "text/code_pages.h"

namespace shinku {
namespace {

using enum EncodingId;

struct Correction {
  EncodingId id;
  uint16_t native;
  uint16_t code;
};

constexpr Correction corrections[] = {
    {euc_jp, 0xA1BD, 0x2014},    {shift_jis, 0x815C, 0x2014}, {gb2312, 0xA1A4, 0x00B7},     {gb2312, 0xA1AA, 0x2014},
    {ibm864, 0x9F, 0xFE73},      {ibm864, 0xA7, 0x20AC},      {windows_1255, 0xCA, 0x05BA}, {maccyrillic, 0xA2, 0x00A2},
    {maccyrillic, 0xB6, 0x2202}, {maciceland, 0xA0, 0x00DD},  {maciceland, 0xBD, 0x2126},   {maciceland, 0xC6, 0x2206},
    {maciceland, 0xD0, 0x2013},  {maciceland, 0xD1, 0x2014},  {maciceland, 0xD7, 0x25CA},   {maciceland, 0xDC, 0x00D0},
    {maciceland, 0xDD, 0x00F0},  {maciceland, 0xE0, 0x00FD},  {maciceland, 0xF0, 0},        {maciceland, 0xF6, 0x02C6},
    {maciceland, 0xF7, 0x02DC},  {macroman, 0xBD, 0x2126},    {macroman, 0xC6, 0x2206},     {macroman, 0xDB, 0x00A4},
    {macroman, 0xF0, 0}};

std::optional<uint32_t> look_up(EncodingId id, uint16_t Correction::*from, uint32_t key, uint16_t Correction::*to) {
  for (const Correction& correction : corrections) {
    if (correction.id == id && correction.*from == key) return correction.*to;
  }
  return std::nullopt;
}

}  // namespace

const char16_t* own_code_page(EncodingId id) {
  switch (id) {
    case ibm720:
      return u"\0\0éâ\0à\0çêëèïî\0\0\0"
             u"\0\u0651\u0652ô¤\u0640ûù\u0621\u0622\u0623\u0624£\u0625\u0626\u0627"
             u"\u0628\u0629\u062A\u062B\u062C\u062D\u062E\u062F\u0630\u0631\u0632\u0633\u0634\u0635«»"
             u"░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
             u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧"
             u"╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
             u"\u0636\u0637\u0638\u0639\u063A\u0641µ\u0642\u0643\u0644\u0645\u0646\u0647\u0648\u0649\u064A"
             u"≡\u064B\u064C\u064D\u064E\u064F\u0650≈°∙·√ⁿ²■\u00A0";
    case maccroatian:
      return u"ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü"
             u"†°¢£§•¶ß®Š™´¨≠ŽØ∞±≤≥∆µ∂∑∏š∫ªºΩžø"
             u"¿¡¬√ƒ≈Ć«Č…\u00A0ÀÃÕŒœĐ—“”‘’÷◊\0©⁄¤‹›Æ»"
             u"–·‚„‰ÂćÁčÈÍÎÏÌÓÔđÒÚÛÙıˆ˜¯πË˚¸Êæˇ";
    case macgreek:
      return u"Ä¹²É³ÖÜ΅àâä΄¨çéèêë£™îï•½‰ôö¦\u00ADùûü"
             u"†ΓΔΘΛΞΠß®©ΣΪ§≠°·Α±≤≥¥ΒΕΖΗΙΚΜΦΫΨΩ"
             u"άΝ¬ΟΡ≈Τ«»…\u00A0ΥΧΆΈœ–―“”‘’÷ΉΊΌΎέήίόΏ"
             u"ύαβψδεφγηιξκλμνοπώρστθωςχυζϊϋΐΰ\0";
    case macromania:
      return u"ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü"
             u"†°¢£§•¶ß®©™´¨≠ĂŞ∞±≤≥¥µ∂∑∏π∫ªºΩăş"
             u"¿¡¬√ƒ≈∆«»…\u00A0ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄¤‹›Ţţ"
             u"‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\0ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ";
    case macturkish:
      return u"ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü"
             u"†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø"
             u"¿¡¬√ƒ≈∆«»…\u00A0ÀÃÕŒœ–—“”‘’÷◊ÿŸĞğİıŞş"
             u"‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\0ÒÚÛÙ\0ˆ˜¯˘˙˚¸˝˛ˇ";
    default: return nullptr;
  }
}

std::optional<uint32_t> corrected_to_unicode(uint32_t native, EncodingId id) {
  return look_up(id, &Correction::native, native, &Correction::code);
}

std::optional<uint32_t> corrected_from_unicode(uint32_t code, EncodingId id) {
  return code == 0 ? std::nullopt : look_up(id, &Correction::code, code, &Correction::native);
}

}  // namespace shinku
