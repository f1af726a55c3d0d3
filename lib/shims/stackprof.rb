# frozen_string_literal: true

# It would read the stack inside its signal handler, where Shinku shows no frames.
StackProf.use_postponed_job! if defined?(StackProf.use_postponed_job!)
