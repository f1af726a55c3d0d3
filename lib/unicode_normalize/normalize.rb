# frozen_string_literal: true

# CRuby loads this for String#unicode_normalize, and programs require it to have that done early. Here it is built in.
module UnicodeNormalize
  def self.normalize(string, form = :nfc) = string.unicode_normalize(form)
  def self.normalized?(string, form = :nfc) = string.unicode_normalized?(form)
end
