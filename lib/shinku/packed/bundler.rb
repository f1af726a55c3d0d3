# frozen_string_literal: true

# A packed program runs this after Bundler, which has nothing left to resolve.
require_relative "bundle"

Bundler.singleton_class.prepend(Module.new do
  def setup(*) = true
  def default_gemfile = Pathname("#{RbConfig::TOPDIR}/app/Gemfile")
  def root = default_gemfile.dirname

  def require(*wanted)
    wanted = wanted.empty? ? [:default] : wanted.flatten.map(&:to_sym)
    Shinku::Packed::BUNDLE&.each do |name, (groups, features)|
      next unless groups.intersect?(wanted)

      features ||= [[name, name.tr("-", "/")].find { $LOAD_PATH.resolve_feature_path(_1) }].compact
      features.each { Kernel.require(_1 == true ? name : _1) }
    end
  end
end)
