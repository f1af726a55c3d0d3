// The registers of the processor that this build is for.
#pragma once

#if defined(__x86_64__)
#include "jit/x64/processor.h"
#elif defined(__aarch64__)
#include "jit/arm64/processor.h"
#else
#error "The JIT has no back end for this processor"
#endif
