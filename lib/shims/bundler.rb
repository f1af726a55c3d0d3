# frozen_string_literal: true

# Bundler takes a gem's source even when the lockfile lists only the precompiled forms, which were built for CRuby.
Bundler::ForcePlatform.prepend(Module.new do
  def default_force_ruby_platform = !Gem::GEMS_OF_PROGRAMS.include?(name)
end)
