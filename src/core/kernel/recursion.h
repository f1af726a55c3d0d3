#pragma once

#include "runtime/recursion.h"
