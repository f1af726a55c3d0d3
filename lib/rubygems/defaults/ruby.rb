# frozen_string_literal: true

# RubyGems loads this by itself.
module Gem
  self.disable_system_update_message = "This RubyGems comes with Shinku, and is updated with it."

  class << self
    remove_method :extension_api_version

    # That of a CRuby with a shared library, the usual kind. Each loads the extensions that the other has built.
    def extension_api_version = ruby_api_version
  end

  # So that `require` finds a gem that has only compiled files.
  suffixes.insert(suffixes.index(".rb") + 1, ".rbc")

  # A program in our own bin/ finds the executable beside itself, so that the whole can be moved. RubyGems then also
  # reads past the shell lines of the launchers there.
  pre_install do |installer|
    def installer.load_relative_enabled? = File.identical?(bin_dir, RbConfig::CONFIG["bindir"])

    # Bundler always asks for `#!/usr/bin/env ruby`, which would run whichever Ruby is first on the PATH.
    is_bundler = installer.class.to_s.start_with?("Bundler::")
    installer.instance_variable_set(:@env_shebang, false) if is_bundler && installer.load_relative_enabled?
    true # A hook that returns false cancels the installation.
  end
end

# The one that stood in for RubyGems' own.
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem) && !Kernel.instance_method(:gem).source_location
