# frozen_string_literal: true

# The debug gem needs CRuby's internals. Shinku's own debugger has its everyday commands.
require "shinku/debugger"

# The gem's short name.
class Binding
  alias b break
end
