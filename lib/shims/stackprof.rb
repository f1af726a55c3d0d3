# frozen_string_literal: true

# It would read the stack inside its signal handler, which turns the JIT off.
StackProf.use_postponed_job! if defined?(StackProf.use_postponed_job!)
