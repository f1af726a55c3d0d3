# frozen_string_literal: true

class Encoding
  class << self
    undef_method :new

    def name_list = list.map(&:name) | list.flat_map(&:names) | ["internal"]

    def aliases
      list.each_with_object({}) do |encoding, table|
        name, *others = encoding.names
        others.each { |other| table[other] = name }
      end
    end

    def _load(name) = name
  end

  def _dump(*) = name
end
