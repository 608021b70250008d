// Captures: at full size, side by side, and under a slider.

/** @type {Map<string, string>} */
const pictureSources = new Map(Object.entries(dataOf("pictures") ?? {}));

/** @typedef {{name: string, file: string}} Named */

/** @param {Named} picture */
function imageOf({ name, file }) {
  return make("img", { alt: name, src: pictureSources.get(file) ?? "data:," });
}

/** The pictures take turns in one place, so that what differs flickers. @param {Named[]} pictures @param {number} index */
function showInFull(pictures, index) {
  const stage = make("div", { class: "stage", tabindex: 0 });
  const choices = pictures.map((picture, number) => button(picture.name, () => show(number)));
  const dialog = make("dialog", { "aria-label": "The picture at its full size" },
    make("nav", {}, button("Close", () => dialog.close()), ...choices), stage);
  function show(/** @type {number} */ number) {
    index = (number + pictures.length) % pictures.length;
    stage.replaceChildren(imageOf(pictures[index]));
    choices.forEach((choice, other) => choice.setAttribute("aria-pressed", String(other === index)));
  }
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.target !== stage && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      show(index + (event.key === "ArrowLeft" ? -1 : 1));
    }
  });
  dialog.addEventListener("close", () => dialog.remove());
  show(index);
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Named[]} pictures @param {number} index */
function figureOf(pictures, index) {
  const opener = button(imageOf(pictures[index]), () => showInFull(pictures, index), { class: "picture", title: "Show at full size" });
  return make("figure", {}, opener, make("figcaption", {}, pictures[index].name));
}

/** @param {Named} left @param {Named} right */
function sliderOf(left, right) {
  const upper = imageOf(left);
  const handle = make("input", { type: "range", min: 0, max: 100, value: 50, "aria-label": `How much of ${left.name} shows` });
  const move = () => (upper.style.clipPath = `inset(0 ${100 - handle.valueAsNumber}% 0 0)`);
  handle.addEventListener("input", move);
  move();
  return make("figure", { class: "slider" }, make("div", {}, imageOf(right), upper), handle,
    make("figcaption", {}, `Left: ${left.name}. Right: ${right.name}.`));
}

/** The first two are those that the slider lays over each other. @param {Named[]} pictures */
function comparisonOf(pictures) {
  const view = make("div");
  const ways = [
    { label: "Side by side", content: () => make("div", { class: "abreast" }, ...pictures.map((_, index) => figureOf(pictures, index))) },
    { label: "Slider", content: () => sliderOf(pictures[0], pictures[1]) },
  ];
  const choices = ways.map(({ label }, index) => button(label, () => choose(index)));
  function choose(/** @type {number} */ index) {
    view.replaceChildren(ways[index].content());
    choices.forEach((choice, other) => choice.setAttribute("aria-pressed", String(other === index)));
  }
  choose(0);
  return make("div", { class: "comparison" }, make("nav", {}, ...choices), view);
}

/** @param {Record<string, string>} frames */
function picturesOf(frames) {
  const left = new Map(Object.entries(frames).map(([name, file]) => [name, { name, file }]));
  const comparisons = [...left.keys()].filter((name) => left.has(`${name} (expected)`)).map((name) => {
    const group = [`${name} (expected)`, name, `${name} (difference)`].flatMap((one) => left.get(one) ?? []);
    for (const picture of group) left.delete(picture.name);
    return comparisonOf(group);
  });
  const others = [...left.values()];
  return [...comparisons, others.length > 0 && make("div", { class: "abreast" }, ...others.map((_, index) => figureOf(others, index)))];
}
