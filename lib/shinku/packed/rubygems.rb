# frozen_string_literal: true

# A packed program runs this after RubyGems. It sees no gem of the machine, and its bundle is on the load path already.
Gem.paths = { "GEM_HOME" => Gem.default_dir, "GEM_PATH" => Gem.default_dir }
require_relative "bundle"
if Shinku::Packed::BUNDLE
  Gem.discover_gems_on_require = false
  load "#{RbConfig::TOPDIR}/specifications.rb"
  Shinku::Packed::SPECIFICATIONS.each do |path, specification|
    specification.loaded_from = path
    specification.activated = true
    Gem.loaded_specs[specification.name] = specification
  end
end
