/* Searching bytes with Shinku's own regexp engine, by the names that Onigmo has for that. */
#pragma once

#include "ruby/encoding.h"

SHINKU_API_BEGIN

#ifndef ONIG_ESCAPE_UCHAR_COLLISION
#define UChar OnigUChar
#endif
typedef ptrdiff_t OnigPosition;
typedef unsigned int OnigOptionType;
#define ONIG_OPTION_NONE 0
#define ONIG_OPTION_IGNORECASE 1
#define ONIG_OPTION_EXTEND 2
#define ONIG_OPTION_MULTILINE 4
#define ONIG_NORMAL 0
#define ONIG_MISMATCH (-1)
#define ONIG_REGION_NOTPOS (-1)
#define ONIGERR_MEMORY (-5)
#define ONIGERR_INVALID_ARGUMENT (-30)
#define ONIGERR_UNDEFINED_NAME_REFERENCE (-217)

/* The byte offsets of a match's groups. All zeros is an empty one. */
typedef struct re_registers {
  int allocated;
  int num_regs;
  OnigPosition* beg;
  OnigPosition* end;
} OnigRegion;
OnigRegion* onig_region_new(void);
void onig_region_init(OnigRegion* region);
void onig_region_clear(OnigRegion* region);
void onig_region_free(OnigRegion* region, int frees_itself);
size_t onig_region_memsize(const OnigRegion* region);
int onig_region_resize(OnigRegion* region, int count);
int onig_region_set(OnigRegion* region, int group, int begin, int end);
void onig_region_copy(OnigRegion* target, const OnigRegion* source);

/* ruby/re.h gets one from a Regexp. */
typedef struct re_pattern_buffer {
  const void* p; /* The compiled pattern. */
  unsigned int reserved_sizes[2];
  int num_mem;
  int reserved_counts[9];
  OnigOptionType options;
  void* reserved_ranges;
  OnigEncoding enc;
} OnigRegexType;
typedef OnigRegexType* OnigRegex;
#ifndef ONIG_ESCAPE_REGEX_T_COLLISION
typedef OnigRegexType regex_t;
#endif
/* The first gives the length of the match, and the second its place. The options must be ONIG_OPTION_NONE. */
OnigPosition onig_match(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* at,
                        OnigRegion* region, OnigOptionType options);
OnigPosition onig_search(OnigRegex pattern, const OnigUChar* text, const OnigUChar* end, const OnigUChar* start,
                         const OnigUChar* limit, OnigRegion* region, OnigOptionType options);
int onig_number_of_captures(const OnigRegexType* pattern);
int onig_number_of_names(const OnigRegexType* pattern);
int onig_name_to_backref_number(OnigRegex pattern, const OnigUChar* name, const OnigUChar* name_end,
                                const OnigRegion* region);
int onig_foreach_name(OnigRegex pattern,
                      int (*visit)(const OnigUChar* name, const OnigUChar* name_end, int count, int* groups,
                                   OnigRegex pattern, void* data),
                      void* data);

SHINKU_API_END
