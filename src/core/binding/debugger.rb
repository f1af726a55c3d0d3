# frozen_string_literal: true

# The ways into lib/shinku/debugger.rb. The aliases let the debug gem replace them with no warning.
class Binding
  def break(**) = Shinku::Debugger.enter(**)
  alias break break # rubocop:disable Lint/DuplicateMethods
end

module Kernel
  private def debugger(**) = Shinku::Debugger.enter(**)
  alias debugger debugger # rubocop:disable Lint/DuplicateMethods
end
