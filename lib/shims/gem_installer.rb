# frozen_string_literal: true

# A program that is installed into our own bin/ finds the executable beside itself, so that the whole can be moved.
# Elsewhere it needs the full path. This also lets RubyGems read past the shell lines of the launchers there.
Gem::Installer.prepend(Module.new do
  def load_relative_enabled? = File.identical?(bin_dir, RbConfig::CONFIG["bindir"])
end)
