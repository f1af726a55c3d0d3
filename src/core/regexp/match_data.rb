# frozen_string_literal: true

class MatchData
  class << self
    undef_method :new, :allocate
  end
end

# For Kernel#global_variables: $1 and its like, of the groups that have matched.
def Primitive.group_variables
  match = Primitive.last_match
  match ? (1...match.size).filter_map { |number| :"$#{number}" if match.begin(number) } : []
end
