# frozen_string_literal: true

require "fileutils"
require_relative "pinned_gem"

# Where the library, the headers and the pinned gems go under a prefix. docs/gems.md shows the result.
class Layout
  # These need CRuby's internals.
  LEFT_OUT = %w[debug error_highlight syntax_suggest].freeze
  # Shinku has these itself, and takes only their specifications, so that gems can depend on them.
  BUILT_IN = %w[etc fcntl io-nonblock io-wait stringio strscan].freeze
  # Shinku has the extension of the first, and the second needs its own only on Windows.
  RUBY_HALF_ONLY = %w[prism resolv].freeze
  # RubyGems is no gem once it is installed.
  RUBYGEMS = "rubygems-update"

  def self.gems = PinnedGem.all.reject { LEFT_OUT.include?(_1.name) }
  def self.gems_to_compile = gems.reject { _1.pure_ruby? || (BUILT_IN + RUBY_HALF_ONLY).include?(_1.name) }

  def initialize(prefix)
    @prefix = File.expand_path(prefix)
    @gem_home = "#{@prefix}/lib/gems/4.0.0"
  end

  def executable = "#{@prefix}/bin/shinku"
  def library_of(gem) = gem.default? ? "#{@prefix}/lib/stdlib" : "#{home_of(gem)}/lib"

  def install
    gems = Layout.gems
    libraries = gems.select { _1.default? && !BUILT_IN.include?(_1.name) }.flat_map { library_folders(_1) }
    mirror(libraries.map { files_in(_1) }.reduce(:merge), "#{@prefix}/lib/stdlib")
    mirror(files_in("#{Project::ROOT}/lib"), "#{@prefix}/lib/shinku")
    digest_header = { "ruby/digest.h" => "#{PinnedGem.named("digest").fetch}/ext/digest/digest.h" }
    mirror(files_in("#{Project::ROOT}/include").merge(digest_header), "#{@prefix}/include")
    gems.each { install_gem(_1) unless _1.name == RUBYGEMS }
    write_launcher("gem", "require \"rubygems/gem_runner\"\nGem::GemRunner.new.run(ARGV.clone)")
  end

  private

  def home_of(gem) = "#{@gem_home}/gems/#{gem.full_name}"

  # mkmf would install the lib/ beside each extconf.rb.
  def library_folders(gem)
    beside_extensions = Layout.gems_to_compile.any? { _1.name == gem.name } ? gem.specification.extensions : []
    ["lib", *beside_extensions.map { "#{File.dirname(_1)}/lib" }].map { "#{gem.fetch}/#{_1}" }
  end

  def install_gem(gem)
    specification = gem.specification
    wanted = gem.default? ? "#{specification.bindir}/*" : "{lib,sig,core,stdlib,#{specification.bindir}}/**/*"
    mirror(files_in(gem.fetch, wanted), home_of(gem))
    # The build puts them among the gem's Ruby files, so RubyGems has none to look after.
    specification.extensions = []
    specification.files = specification.files.grep(%r{\A(lib|#{specification.bindir})/})
    write("#{@gem_home}/specifications/#{"default/" if gem.default?}#{gem.full_name}.gemspec", specification.to_ruby)
    specification.executables.each { write_launcher(_1, "load Gem.activate_bin_path(#{gem.name.dump}, #{_1.dump})") }
  end

  # It finds the executable beside itself, wherever they have been moved.
  def write_launcher(name, code)
    write("#{@prefix}/bin/#{name}", <<~SCRIPT, 0o755)
      #!/bin/sh
      exec "$(dirname "$(readlink -f "$0")")/shinku" -x "$0" "$@"
      #!ruby
      require "rubygems"
      #{code}
    SCRIPT
  end

  # Maps relative paths to full ones.
  def files_in(folder, pattern = "**/*")
    Dir.glob(pattern, base: folder).to_h { [_1, File.join(folder, _1)] }.select { |_, path| File.file?(path) }
  end

  # Keeps compiled extensions, and touches only what differs.
  def mirror(sources, folder)
    files_in(folder).each { |name, path| File.delete(path) unless sources.key?(name) || name.end_with?(".so") }
    sources.each { |name, source| write(File.join(folder, name), File.binread(source)) }
  end

  def write(path, contents, mode = 0o644)
    return if File.file?(path) && File.binread(path) == contents.b

    FileUtils.mkdir_p(File.dirname(path))
    File.binwrite(path, contents)
    File.chmod(mode, path)
  end
end
