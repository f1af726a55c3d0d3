# frozen_string_literal: true

require_relative "../test_helper"

# The build only warns when one of them fails.
Dir.glob("#{__dir__}/../../training/*.rb") do |program|
  test "the training program #{File.basename(program)} runs silently" do
    assert_equal ["", ""], run_ruby(program).first(2)
  end
end
