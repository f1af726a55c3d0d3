# frozen_string_literal: true

# A packed program runs this after RubyGems. It sees no gem of the machine, and its bundle is on the load path already.
Gem.paths = { "GEM_HOME" => Gem.default_dir, "GEM_PATH" => Gem.default_dir }
require_relative "bundle"
Shinku::Packed::BUNDLE.each_key do |name|
  specification = Gem::Specification.find_all_by_name(name).min_by { _1.default_gem? ? 1 : 0 } or next
  specification.activated = true
  Gem.loaded_specs[name] = specification
end
