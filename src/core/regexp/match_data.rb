# frozen_string_literal: true

class MatchData
  class << self
    undef_method :new, :allocate
  end
end
