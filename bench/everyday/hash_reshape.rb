N = 200000
def deep_merge(a, b) = a.merge(b) { |_, x, y| x.is_a?(Hash) ? deep_merge(x, y) : y }
[6, 60_000].each { |size| h = (1..size).to_h { ["key#{_1}", _1.even? ? {a: _1} : _1] }; some = h.keys.first(3)
  p (N / size).times.sum { deep_merge(h, h).transform_keys(&:to_sym).size + h.invert.size + h.slice(*some).size + h.except(*some).compact.size + h.sort_by { |k, _| k }.to_h.size + h.group_by { |_, v| v.class }.size + h.filter_map { |k, v| k if v == 1 }.size } }
