// A game script for OpenTTD that founds a town on each New Year's Day.

class NewTowns extends GSController {
  function Start() {
    local year = GSDate.GetYear(GSDate.GetCurrentDate());
    while (true) {
      this.Sleep(74);
      if (GSDate.GetYear(GSDate.GetCurrentDate()) == year) continue;
      year++;
      this.FoundTown(year);
    }
  }

  function FoundTown(year) {
    for (local tries = 0; tries < 500; tries++) {
      local tile = GSBase.RandRange(GSMap.GetMapSize());
      if (!GSTown.FoundTown(tile, GSTown.TOWN_SIZE_SMALL, false, GSTown.ROAD_LAYOUT_ORIGINAL, null)) continue;
      GSLog.Info("founded a town in " + year);
      return;
    }
    GSLog.Warning("found no room for a town");
  }
}
