#include "text/conversion/route.h"

#include <span>

#include "text/conversion/tables.h"
#include "text/transcode.h"

namespace shinku::conversion {
namespace {

using enum EncodingId;

// A pair that is converted in one step, besides the mappings. It goes both ways.
struct Link {
  EncodingId outer;
  EncodingId inner;  // The one that is nearer to UTF-8.
};

constexpr Link links[] = {
    {utf_16be, utf_8},
    {utf_16le, utf_8},
    {utf_32be, utf_8},
    {utf_32le, utf_8},
    {utf_16, utf_8},
    {utf_32, utf_8},
    {cesu_8, utf_8},
    {utf8_mac, utf_8},
    {iso_2022_jp, stateless_iso_2022_jp},
    {iso_2022_jp_kddi, stateless_iso_2022_jp_kddi},
    {stateless_iso_2022_jp, euc_jp},
    {shift_jis, euc_jp},
    {cp50220, cp51932},
    {cp50221, cp51932},
};

// Whether text in it must be decoded before anything else is done to it.
bool is_opaque(EncodingId id) { return !is_ascii_compatible(id) || id == cesu_8; }

template <class Visit>
void for_each_neighbour(EncodingId id, Visit visit) {
  for (Link link : links) {
    if (link.outer == id || link.inner == id) visit(link.outer == id ? link.inner : link.outer);
  }
  for (const Mapping& mapping : std::span(mappings, mapping_count)) {
    if (mapping.source == id) visit(mapping.destination);
  }
}

// Null unless they are neighbours.
std::unique_ptr<Step> open_step(EncodingId source, EncodingId destination) {
  std::unique_ptr<Step> step = open_unicode_form(source, destination);
  const Mapping* mapping = step ? nullptr : find_mapping(source, destination);
  if (mapping) step = open_mapping(*mapping);
  auto joins = [=](Link link) { return std::minmax(link.outer, link.inner) == std::minmax(source, destination); };
  if (!step && std::any_of(std::begin(links), std::end(links), joins)) step = open_japanese(source, destination);
  if (!step) return nullptr;
  step->source = source;
  step->destination = destination;
  step->takes_insertions = is_opaque(destination);
  step->source_name = mapping ? mapping->source_name : encoding_name(source);
  step->destination_name = mapping                  ? mapping->destination_name
                           : destination == cp51932 ? "cp51932"
                                                    : encoding_name(destination);
  return step;
}

}  // namespace

Route open_route(EncodingId source, EncodingId destination) {
  Route steps;
  if (source == destination || (steps[0] = open_step(source, destination))) return steps;
  std::optional<EncodingId> previous[most_encodings];
  EncodingId queue[encoding_count] = {source};
  previous[size_t(source)] = source;
  for (size_t next = 0, size = 1; next < size && !previous[size_t(destination)]; next++) {
    for_each_neighbour(queue[next], [&](EncodingId neighbour) {
      if (previous[size_t(neighbour)]) return;
      previous[size_t(neighbour)] = queue[next];
      queue[size++] = neighbour;
    });
  }
  for (EncodingId id = destination; id != source && previous[size_t(id)]; id = *previous[size_t(id)]) {
    std::shift_right(steps.begin(), steps.end(), 1);
    steps[0] = open_step(*previous[size_t(id)], id);
  }
  return steps;
}

}  // namespace shinku::conversion

namespace shinku {

std::optional<EncodingId> ascii_compatible_form(EncodingId id) {
  std::optional<EncodingId> found;
  if (conversion::is_opaque(id)) {
    conversion::for_each_neighbour(id, [&](EncodingId neighbour) { found = neighbour; });
  }
  return found;
}

}  // namespace shinku
