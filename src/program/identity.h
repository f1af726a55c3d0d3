// What this Ruby says of itself, to programs and to extensions. The build defines ENGINE_VERSION.
#pragma once

#define LANGUAGE_VERSION "4.0.6"
#define RELEASE_DATE "2026-07-14"  // Of that version of the language.
#define PLATFORM "x86_64-linux"
#define COPYRIGHT "shinku - Copyright (C) 2026 The Shinku authors"
#define DESCRIPTION "shinku " ENGINE_VERSION " (ruby " LANGUAGE_VERSION ") +PRISM [" PLATFORM "]"
