// All that is known of one test.

/** @param {Excerpt} excerpt */
function sourceOf({ file, line, first_line, lines }) {
  const rows = lines.map((text, index) =>
    make(first_line + index === line ? "mark" : "span", {}, make("i", {}, String(first_line + index)), text + "\n"));
  return make("figure", { class: "source" }, make("figcaption", {}, `${file}:${line}`), make("pre", { tabindex: 0 }, ...rows));
}

/** @param {Test} test */
function stepsOf({ steps, game_ms }) {
  const rows = steps.map((step) => {
    const bar = make("i");
    bar.style.left = `${(100 * step.at_game_ms) / (game_ms || 1)}%`;
    bar.style.width = `${(100 * step.game_ms) / (game_ms || 1)}%`;
    const seconds = [step.at_game_ms, step.at_game_ms + step.game_ms].map((ms) => (ms / 1000).toFixed(2));
    return make("li", { class: step.status }, make("span", {}, step.text, make("br"), make("code", {}, step.step)),
      make("span", { class: "line" }, bar), make("small", {}, step.status === "not_run" ? "not run" : `${seconds.join(" to ")} s`),
      linesOf(step.log));
  });
  return rows.length > 0 && make("ol", { class: "steps" }, ...rows);
}

/** @param {Test} test @param {Child} trace @returns {Child[]} */
function detailOf(test, trace) {
  const failures = test.failures.map(({ check, expected, actual, differences }) =>
    [check, expected, make("span", { class: "actual" }, actual, linesOf(differences ?? []))]);
  const seen = [section("Pictures", ...picturesOf(test.frames)), section("Trace", trace)];
  return [
    make("p", { class: "facts" }, [test.env, `${duration(test.ms)} for ${duration(test.game_ms)} of game time`, ...test.tags.map((tag) => `#${tag}`)].join(" · ")),
    test.reason && make("pre", { class: "reason", tabindex: 0 }, test.reason),
    tableOf(["Check", "Expected", "Actual"], failures),
    section("Source", ...test.sources.map(sourceOf)),
    section("Warnings", linesOf(test.warnings)),
    ...(Object.keys(test.frames).some((name) => name.endsWith(" (expected)")) ? seen : seen.reverse()),
    section("Steps, in game time", stepsOf(test)),
    section("Values", linesOf(Object.entries(test.values).map(([name, value]) => `${name} = ${value}`))),
    section("Place", test.map && mapOf(test.map)),
    section("Series", ...Object.entries(test.series).map(([name, samples]) =>
      plotOf(name, [samples], Object.hasOwn(test.bounds, name) ? test.bounds[name] : {}))),
    section("Stack", linesOf(test.crash?.stack ?? [])),
    section("Earlier attempts", linesOf(test.earlier_failures)),
    section("End of the log", linesOf(test.log_tail)),
    test.batch !== null && make("p", {}, make("a", { href: `batches/${Number(test.batch)}/loader.log` }, "The whole log")),
    section("Run it again", test.command && make("pre", { class: "command" }, test.command)),
  ];
}

/** @param {Coverage} coverage */
function coverageOf({ share, files }) {
  return make("details", { class: "coverage" }, make("summary", {}, make("b", {}, "Coverage "), share),
    tableOf(["File", "Has run", "Lines that never ran"], files), make("p", {}, make("a", { href: "lcov.info" }, "lcov.info")));
}
