class NewTownsInfo extends GSInfo {
  function GetAuthor() { return "modproof"; }
  function GetName() { return "New Towns"; }
  function GetShortName() { return "NTWN"; }
  function GetDescription() { return "Founds a town on each New Year's Day."; }
  function GetVersion() { return 1; }
  function GetDate() { return "2026-12-31"; }
  function GetAPIVersion() { return "13"; }
  function CreateInstance() { return "NewTowns"; }
}

RegisterGS(NewTownsInfo());
