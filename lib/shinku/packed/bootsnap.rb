# frozen_string_literal: true

# A packed program runs this after Bootsnap, whose caches would only stand in the way of the pack's own.
Bootsnap.singleton_class.prepend(Module.new do
  def setup(**) = nil
  def default_setup = nil
end)
