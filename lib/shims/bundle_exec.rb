# frozen_string_literal: true

# A program in our bin/ starts with lines for the shell, which RubyGems has made valid Ruby too. `bundle exec` can load
# it, as it does on CRuby, and so need not start a second process.
Bundler::CLI::Exec.prepend(Module.new do
  private

  def ruby_shebang?(file)
    prolog = "#!/bin/sh\n# -*- ruby -*-\n"
    super || (File.identical?(File.dirname(file), RbConfig::CONFIG["bindir"]) && File.read(file, prolog.size) == prolog)
  end
end)
