// What this Ruby says of itself, to programs and to extensions. The build defines ENGINE_VERSION.
#pragma once

#define LANGUAGE_VERSION "4.0.6"
#define RELEASE_DATE "2026-07-14"  // Of that version of the language.
#if defined(__x86_64__)
#define PLATFORM "x86_64-linux"
#elif defined(__aarch64__)
#define PLATFORM "aarch64-linux"
#endif
#define COPYRIGHT "shinku - Copyright (C) 2026 The Shinku authors"
#define DESCRIPTION "shinku " ENGINE_VERSION " (ruby " LANGUAGE_VERSION ") +PRISM [" PLATFORM "]"
