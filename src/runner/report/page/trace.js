// The time line of a failed test. It stops at the end of each step, and at each frame of the replay between those.

/** @typedef {{frame: number, game_ms: number, moment: number, isBetween: boolean, shot?: Shot}} Stop */

/** @param {Trace} trace @returns {Stop[]} */
function stopsOf({ moments, film, is_cut_short }) {
  /** @type {Stop[]} */
  const stops = [];
  let next = 0;
  moments.forEach((moment, index) => {
    const isOpenEnded = is_cut_short && index === moments.length - 1;
    for (; next < film.length && (film[next].frame <= moment.frame || isOpenEnded); next++) {
      const shot = film[next];
      if (index > 0 && shot.frame !== moment.frame) stops.push({ ...shot, moment: index, isBetween: true, shot });
    }
    const { frame, game_ms } = isOpenEnded && stops[stops.length - 1]?.isBetween ? stops[stops.length - 1] : moment;
    stops.push({ frame, game_ms, moment: index, isBetween: false, shot: film[next - 1] });
  });
  return stops;
}

/** @param {Trace} trace @param {Stop} stop */
function describeStop({ moments, is_cut_short }, stop) {
  const moment = moments[stop.moment];
  const before = moments[stop.moment - 1]?.values ?? {};
  const values = Object.entries(stop.isBetween ? {} : moment.values).map(([path, value]) => {
    const hasChanged = Object.hasOwn(before, path) && before[path] !== value;
    return [path, make("span", {}, hasChanged ? make("mark", {}, value) : value, hasChanged && make("small", {}, ` was ${before[path]}`))];
  });
  const isLost = is_cut_short && stop.moment === moments.length - 1;
  const shot = stop.shot && [{ name: `frame ${stop.shot.frame} of the replay`, file: stop.shot.file }];
  return [
    make("p", { class: "stop" }, make("b", {}, stop.isBetween || isLost ? "During: " : stop.moment > 0 && "After: ", moment.text),
      make("small", {}, ` frame ${stop.frame}, at ${duration(stop.game_ms)}`,
        moment.left_out > 0 && `, and after ${countOf(moment.left_out, "more step")}`)),
    moment.place && make("p", {}, make("code", {}, `${moment.place}  ${moment.code.trim()}`)),
    make("div", { class: "abreast" }, shot && figureOf(shot, 0), blocksOf(moment.things, moments.flatMap(({ things }) => things)),
      tableOf(["Watched", "Value"], values)),
    linesOf(moment.log),
  ];
}

/**
 * @param {Trace} trace
 * @param {number | undefined} wanted the stop to begin at; else the last
 * @param {(stop: number) => void} onMove
 */
function traceOf(trace, wanted, onMove) {
  const stops = stopsOf(trace);
  const scrubber = make("input", { type: "range", class: "scrubber", min: 0, max: stops.length - 1, "aria-label": "The moment in the test" });
  const view = make("div", { class: "moment", "aria-live": "polite" });
  const strip = trace.film.map((shot) => button(imageOf({ name: `frame ${shot.frame}`, file: shot.file }),
    () => moveTo(stops.findIndex((stop) => stop.shot === shot)), { class: "picture" }));
  const rows = trace.moments.map((moment, index) => button(
    make("span", {}, make("small", {}, duration(moment.game_ms)), moment.text),
    () => moveTo(stops.findIndex((stop) => stop.moment === index && !stop.isBetween)),
  ));

  function show(/** @type {number} */ index) {
    scrubber.valueAsNumber = Math.max(0, Math.min(index, stops.length - 1));
    const stop = stops[scrubber.valueAsNumber];
    view.replaceChildren(make("div", {}, ...describeStop(trace, stop)));
    strip.forEach((frame, number) => frame.setAttribute("aria-pressed", String(trace.film[number] === stop.shot)));
    rows.forEach((row, number) => row.setAttribute("aria-pressed", String(number === stop.moment)));
    requestAnimationFrame(() => [...strip, ...rows].filter((one) => one.getAttribute("aria-pressed") === "true").forEach(centre));
  }
  function moveTo(/** @type {number} */ index) {
    show(index);
    onMove(scrubber.valueAsNumber);
  }
  const moveBy = (/** @type {number} */ count) => moveTo(scrubber.valueAsNumber + count);
  scrubber.addEventListener("input", () => moveBy(0));
  show(wanted ?? stops.length - 1);

  const element = make("div", { class: "trace" },
    trace.replay_differs && make("p", { class: "reason error" },
      `The pictures are of a replay that did not go as the test did: ${trace.replay_differs}. The values and the log are of the test itself.`),
    make("nav", {}, button("Back", () => moveBy(-1), { title: "The left arrow key" }), scrubber, button("Next", () => moveBy(1), { title: "The right arrow key" })),
    strip.length > 0 && make("div", { class: "strip" }, ...strip), view, make("div", { class: "moments" }, ...rows));
  return { element, moveBy };
}

/** Within its own list, and not the page. @param {HTMLElement} element */
function centre({ parentElement: list, offsetLeft, offsetTop }) {
  list?.scrollTo(offsetLeft - list.clientWidth / 2, offsetTop - list.clientHeight / 2);
}
