# frozen_string_literal: true

# RubyGems loads this by itself.
module Gem
  self.disable_system_update_message = "This RubyGems comes with Shinku, and is updated with it."

  class << self
    remove_method :extension_api_version

    # That of a CRuby with a shared library, the usual kind. Each loads the extensions that the other has built.
    def extension_api_version = ruby_api_version
  end

  # A gem that has only compiled files is found by its name. Another suffix would slow the search for all the others.
  singleton_class.prepend(Module.new do
    def try_activate(path)
      return true if super

      feature = path.delete_suffix(".rb").delete_suffix(".rbc")
      names = [feature.b.partition("/").first, feature.b.tr("/", "-")]
      found = Gem::Specification.stubs.find { names.include?(_1.name) && _1.contains_requirable_file?("#{feature}.rbc") }
      found&.to_spec&.activate
      !found.nil?
    end
  end)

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

# With a packed bundle, `require` activates no gem, so nothing asks which default gem a file belongs to.
if RbConfig::TOPDIR == "/.packed" && File.exist?("/.packed/specifications.rb")
  Gem::Specification.singleton_class.prepend(Module.new { def load_defaults = nil })
end

# The one that stood in for RubyGems' own.
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem) && !Kernel.instance_method(:gem).source_location
