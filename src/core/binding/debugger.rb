# frozen_string_literal: true

# The ways into lib/shinku/debugger.rb.
class Binding
  def break(**) = Shinku::Debugger.enter(**)
end

module Kernel
  private def debugger(**) = Shinku::Debugger.enter(**)
end
