# frozen_string_literal: true

# RubyGems does not know the launchers in our bin/ for its own, and would ask before another version replaced one.
Gem::Installer.prepend(Module.new do
  def check_executable_overwrite(name)
    path = File.join(bin_dir, name)
    super unless File.file?(path) && File.binread(path).include?("Gem.activate_bin_path(#{spec.name.dump}")
  end
end)
