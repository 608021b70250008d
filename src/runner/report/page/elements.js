"use strict";
// Making elements. A text only ever becomes a text node, so nothing that a mod has written is read as markup.

/** @typedef {Node | string | null | false | undefined | 0} Child */

// eslint-disable-next-line no-control-regex -- a game's log may have a terminal's colours
const colourCodes = /\x1b\[[0-9;?]*[a-zA-Z]/g;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? child.replace(colourCodes, "") : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function make(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function draw(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Child} label @param {() => void} action @param {Record<string, string | number>} attributes */
function button(label, action, attributes = {}) {
  const element = make("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} title @param {Child[]} children */
function section(title, ...children) {
  return children.some(Boolean) && make("section", {}, make("h3", {}, title), ...children);
}

/** @param {string[]} lines */
function linesOf(lines) {
  return lines.length > 0 && make("pre", { tabindex: 0 }, lines.join("\n"));
}

/** @param {string[]} heads @param {Child[][]} rows */
function tableOf(heads, rows) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ cells) =>
    make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  return rows.length > 0 && make("table", {}, row("th", heads), ...rows.map((cells) => row("td", cells)));
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(ms < 10000 ? 2 : 1)} s`;
}

/** @param {number} count @param {string} noun */
function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} id */
function dataOf(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}
