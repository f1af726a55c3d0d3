require "rexml/document"
N = 3000
[3, 1000].each { |size| xml = "<shop>#{(1..size).map { %(<item id="#{_1}" kind="k#{_1 % 3}"><name>Item &amp; #{_1}</name><price>#{_1}.5</price></item>) }.join}</shop>"
  p (N / size).times.sum { doc = REXML::Document.new(xml); doc.root.add_element("total").text = "x"; REXML::XPath.match(doc, "//item[@kind='k1']/price").size + doc.to_s.size } }
