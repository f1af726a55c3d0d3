// The C variables that follow Ruby's globals.
#pragma once

namespace shinku::capi {

// From now on, rb_stdout and its kin have the values of $stdout and its kin in the main Ractor.
void mirror_globals();

}  // namespace shinku::capi
