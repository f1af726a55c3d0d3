# frozen_string_literal: true

# RubyGems loads only once a program needs it: when it names Gem, calls `gem`, or requires what is not on the load path.

def Primitive.offer_rubygems
  Object.autoload(:Gem, "rubygems")
  Kernel.module_eval do
    # RubyGems replaces it.
    private def gem(...) = Gem && gem(...)
  end
end

# Under `bundle exec`, RubyGems ends by running the Gemfile. A thread of that could not name Gem during an autoload.
def Primitive.load_rubygems_for_bundler
  return if !Primitive.getenv("BUNDLER_SETUP") || Primitive.packed? || !Primitive.rubygems_is_pending?

  Object.__send__(:remove_const, :Gem)
  Primitive.require("rubygems")
end

# Bundler loads what has the explanation.
def Primitive.explain_missing_feature(feature)
  return if Object.autoload?(:Gem, false) || !defined?(Gem::BUNDLED_GEMS)

  advice = Gem::BUNDLED_GEMS.advice_for(feature)
  Kernel.warn(advice, uplevel: 0) if advice
end

def Primitive.rubygems_is_pending? = Object.autoload?(:Gem, false) == "rubygems"

# As find_feature. Once it has loaded, RubyGems does the same before `require` gets here.
def Primitive.find_feature_or_gem(feature)
  Gem.name if feature.start_with?("rubygems/") && Primitive.rubygems_is_pending? # Its parts expect the whole.
  path = Primitive.find_feature(feature)
  return path if Primitive.explicit_path?(feature) || feature == "rubygems" || !Primitive.rubygems_is_pending?
  return path if path && !(path.include?("/lib/stdlib/") && Primitive.has_other_default_gems?)

  path ? Gem.find_unresolved_default_spec(feature)&.then { |spec| gem(spec.name) } : Gem.try_activate(feature)
  Primitive.find_feature(feature)
end

# Whether another version of any default gem has been installed, judging by the names of files.
def Primitive.has_other_default_gems?
  known = Primitive.get_ivar(Kernel, :has_other_default_gems)
  return known unless Primitive.nil?(known)

  own_home = "#{Primitive.installation_folder}/lib/gems/4.0.0"
  user = Primitive.getenv("HOME")
  homes = [own_home, *"#{Primitive.getenv("GEM_HOME")}:#{Primitive.getenv("GEM_PATH")}".split(":") - [""],
           "#{user}/.gem/ruby/4.0.0",
           "#{Primitive.getenv("XDG_DATA_HOME") || "#{user}/.local/share"}/gem/ruby/4.0.0"]
  installed = homes.flat_map { |home| Primitive.gems_specified_in("#{home}/specifications") }
  has_others = installed.intersect?(Primitive.gems_specified_in("#{own_home}/specifications/default"))
  Primitive.set_ivar(Kernel, :has_other_default_gems, has_others)
  has_others
end

def Primitive.gems_specified_in(folder)
  File.directory?(folder) ? Dir.children(folder).map { |name| name.rpartition("-").first } : []
rescue SystemCallError
  []
end
