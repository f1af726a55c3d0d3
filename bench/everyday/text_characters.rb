N = 300000
[12, 60_000].each { |size| text = ("añb€c😀e\u0301 xyz" * (size / 12))
  p (N / size).times.sum { n = 0; text.each_char { n += 1 if _1 == "x" }; (0...text.size).step(size / 12) { n += text[_1].ord }; n + text.grapheme_clusters.size + text.reverse.codepoints.last + text.upcase.bytesize + text.unicode_normalize(:nfd).size + text.tr("añ", "ña").chars.uniq.size } }
