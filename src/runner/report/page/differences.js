// The page of `compare`.

/** @param {Difference} difference */
function evidenceOf({ what, curves, pictures }) {
  return [curves && plotOf(`${what}: a is solid, and b is dashed`, curves, {}), pictures && comparisonOf(pictures)];
}

/** @param {Difference[]} differences */
function differencesOf(differences) {
  const mostRows = 300;
  /** @type {Map<string, Difference[]>} */
  const byTest = new Map();
  for (const difference of differences) {
    if (!byTest.has(difference.test)) byTest.set(difference.test, []);
    byTest.get(difference.test)?.push(difference);
  }
  return [...byTest].map(([test, own], index) => {
    const first = own[0].game_ms;
    const shown = own.slice(0, mostRows);
    const title = make("summary", {}, make("b", {}, test || "Definitions"), ` ${countOf(own.length, "difference")}`,
      first !== null && `, and the two part at ${duration(first)}`);
    const rows = shown.map(({ what, a, b, game_ms }) => [make("span", {}, what, game_ms !== null && make("small", {}, ` at ${duration(game_ms)}`)), a, b]);
    return make("details", index < 20 ? { class: "differences", open: "" } : { class: "differences" }, title, tableOf(["What", "a", "b"], rows),
      own.length > mostRows && make("p", {}, "compare --json has the rest."), ...shown.flatMap(evidenceOf));
  });
}
