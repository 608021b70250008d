// Plots, maps and blocks.

/** @param {number[]} numbers @returns {[number, number]} */
function rangeOf(numbers) {
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
}

/** @param {number[][]} points */
function pathThrough(points) {
  return "M" + points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(" ");
}

/** @param {string} name @param {[number, unknown][][]} curves @param {Record<string, number>} bounds */
function plotOf(name, curves, bounds) {
  const [left, right, top, bottom] = [64, 520, 18, 160];
  const lines = curves.map((samples) => /** @type {Spot[]} */ (samples.filter(([, value]) => typeof value === "number")));
  const all = lines.flat();
  if (all.length === 0) return linesOf(curves.flat().map(([ms, value]) => `${name} at ${duration(ms)}: ${JSON.stringify(value)}`));
  const [low, high] = rangeOf([...all.map(([, value]) => value), ...Object.values(bounds)]);
  const [first, last] = rangeOf(all.map(([ms]) => ms));
  const x = (/** @type {number} */ ms) => left + ((ms - first) / (last - first || 1)) * (right - left);
  const y = (/** @type {number} */ value) => bottom - (high > low ? (value - low) / (high - low) : 0.5) * (bottom - top);
  const short = (/** @type {number} */ value) => String(Number(value.toPrecision(5)));
  const plot = draw(
    "svg",
    { viewBox: "0 0 530 182", role: "img", "aria-label": `${name}, from ${short(low)} to ${short(high)}` },
    draw("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    ...[low, high].map((value) => draw("text", { class: "end", x: left - 6, y: y(value) + 4 }, short(value))),
    draw("text", { x: left, y: bottom + 16 }, `${short(first / 1000)} s`),
    draw("text", { class: "end", x: right, y: bottom + 16 }, `${short(last / 1000)} s`),
    ...Object.entries(bounds).flatMap(([label, value]) => [
      draw("path", { class: "bound", d: `M${left} ${y(value)}H${right}` }),
      draw("text", { class: "end limit", x: right, y: y(value) - 4 }, `${label} ${short(value)}`),
    ]),
    ...lines.map((line, index) => line.length > 0 &&
      draw("path", { class: index ? "curve other" : "curve", d: pathThrough(line.map(([ms, value]) => [x(ms), y(value)])) + "h0" })),
  );
  return make("figure", {}, plot, make("figcaption", {}, name));
}

/**
 * Fits points into a drawing 530 wide, at one scale for both axes, and with y up.
 * @param {Spot[]} spots @param {number} largestScale
 */
function frameFor(spots, largestScale = Infinity) {
  const [width, tallest, margin] = [530, 400, 24];
  const [left, right] = rangeOf(spots.map(([x]) => x));
  const [low, high] = rangeOf(spots.map(([, y]) => y));
  const scale = Math.min(largestScale, (width - 2 * margin) / (right - left || 1), (tallest - 2 * margin) / (high - low || 1));
  return {
    viewBox: `0 0 ${width} ${Math.round((high - low) * scale + 2 * margin)}`,
    place: (/** @type {Spot} */ [x, y]) => [width / 2 + (x - (left + right) / 2) * scale, margin + (high - y) * scale],
  };
}

/** @param {number[]} at @param {string} label @param {string} style */
function markAt([x, y], label, style) {
  const isOnTheRight = x > 265;
  return draw("g", { class: style }, draw("circle", { cx: x, cy: y, r: style === "mark" ? 3 : 7 }),
    draw("text", { class: isOnTheRight ? "end" : "", x: x + (isOnTheRight ? -8 : 8), y: style === "mark" ? y + 14 : y - 9 }, label));
}

/** @param {PlaceMap} map */
function mapOf({ caption, areas, path, marks }) {
  const spots = [...areas.flat(), ...path, ...marks.map((mark) => mark.at)];
  if (spots.length === 0) return null;
  const { viewBox, place } = frameFor(spots);
  const drawing = draw(
    "svg",
    { class: "map", viewBox, role: "img", "aria-label": caption },
    draw("path", { class: "area", d: areas.map((area) => pathThrough(area.map(place)) + "z").join("") }),
    path.length > 0 && draw("path", { class: "curve", d: pathThrough(path.map(place)) + "h0" }),
    ...marks.map((mark, index) => markAt(place(mark.at), mark.label, index ? "mark" : "spot")).reverse(),
  );
  return make("figure", {}, drawing, make("figcaption", {}, caption));
}

/** @param {string} name @param {number} lightness */
function colourOf(name, lightness) {
  const hue = [...name].reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) % 359, 7);
  return `hsl(${hue} 55% ${lightness}%)`;
}

/** As seen from above the corner of low x and z. @param {number[]} at @returns {Spot} */
function projected([x, y, z]) {
  return [(x - z) * 0.866, (x + z) * 0.5 + y];
}

const cubeFaces = [
  { lightness: 68, corners: [[-1, 1, -1], [1, 1, -1], [1, 1, 1], [-1, 1, 1]] },
  { lightness: 42, corners: [[-1, -1, -1], [-1, 1, -1], [-1, 1, 1], [-1, -1, 1]] },
  { lightness: 54, corners: [[-1, -1, -1], [-1, 1, -1], [1, 1, -1], [1, -1, -1]] },
];

/** @param {Thing[]} things @param {Thing[]} ever those of all moments, so that the view stands still */
function blocksOf(things, ever) {
  if (things.length === 0) return null;
  const around = ever.flatMap(({ at: [x, y, z] }) => [projected([x - 0.5, y - 0.5, z - 0.5]), projected([x + 0.5, y + 0.5, z + 0.5])]);
  const { viewBox, place } = frameFor(around, 44);
  const depth = (/** @type {Thing} */ { at: [x, y, z] }) => x + z - y;
  const whereIs = (/** @type {Thing} */ { at }) => at.map((number) => Number(number.toFixed(2))).join(",");
  const cube = (/** @type {Thing} */ thing) => draw(
    "g",
    { class: thing.name === "air" ? "cube empty" : "cube" },
    draw("title", {}, `${thing.name} at ${whereIs(thing)}`),
    ...cubeFaces.map(({ lightness, corners }) => draw("path", {
      fill: colourOf(thing.name, lightness),
      d: pathThrough(corners.map((corner) => place(projected(corner.map((side, axis) => thing.at[axis] + side / 2))))) + "z",
    })),
  );
  const blocks = things.filter(({ kind }) => kind === "block").sort((a, b) => depth(b) - depth(a));
  const others = things.filter(({ kind }) => kind !== "block");
  const drawing = draw("svg", { class: "map", viewBox, role: "img", "aria-label": "What the test has touched" },
    ...blocks.map(cube),
    ...others.map((thing) => markAt(place(projected(thing.at)), thing.name, thing.kind === "player" ? "player" : "mark")));

  const legend = [...new Set(things.map(({ name }) => name))].map((name) => {
    const places = things.filter((thing) => thing.name === name);
    const swatch = make("i");
    if (name !== "air") swatch.style.background = places[0].kind === "block" ? colourOf(name, 54) : "currentColor";
    const more = places.length > 3 ? ` and ${places.length - 3} more` : "";
    return make("div", { class: "legend" }, swatch, `${name} at ${places.slice(0, 3).map(whereIs).join("; ")}${more}`);
  });
  return make("figure", {}, drawing, make("figcaption", {}, ...legend));
}
