#include "runner/suite/suite.hpp"

#include "fuzz.hpp"

void modproof::try_input(const std::string& input) {
  const Pack& pack = shipped_pack(input.find("world") == std::string::npos);
  const Document document("suite", input);
  AddonCatalog catalog(pack, {}, {});
  const Suite suite = Suite::read(document, "nowhere/a.test.json", pack, catalog, nullptr);
  document.errors();
  document.throw_if_errors();
  for (const Test& test : suite.tests) {
    require(!test.environment.label().empty());
    for (const Step& step : test.body->steps) require(step.limit_ms(pack) >= 0 && Json::accept(step.source));
  }
}
