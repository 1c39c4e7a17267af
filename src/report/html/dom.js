"use strict";
// Small builders. Text only ever becomes a text node, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Spells out control characters, which would otherwise not show.
 * @param {string} text
 */
function printable(text) {
  const odd = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
  return text.replace(odd, (c) => (c === "\r" ? "\\r" : `\\u{${c.charCodeAt(0).toString(16)}}`));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/** @param {string} label @param {(button: HTMLButtonElement) => void} action */
function button(label, action) {
  const element = el("button", "", label);
  element.addEventListener("click", () => action(element));
  return element;
}

/** @param {string} label @param {string} href */
function link(label, href) {
  return Object.assign(el("a", "", label), { href });
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The address of a file in a test's folder.
 * @param {TestResult} test @param {string} file
 */
function address(test, file) {
  return "./" + `${test.folder}/${file}`.split("/").map(encodeURIComponent).join("/");
}

/**
 * A picture in a test's folder. It has its size before it has loaded, and says so if it is missing.
 * @param {TestResult} test @param {string} file @param {number} width @param {number} height
 */
function image(test, file, width, height) {
  const element = Object.assign(el("img", ""), { alt: "", width, height, src: address(test, file) });
  element.addEventListener("error", () => {
    const note = el("p", "missing", "This picture's file is missing. Keep the whole results folder together.");
    element.closest(".port, .crop")?.replaceWith(note);
  });
  return element;
}

/**
 * A frame round an area of a picture that is shown from `corner` on.
 * @param {Rect} area
 */
function outline({ x, y, width, height }, corner = { x: 0, y: 0 }, scale = 1) {
  const box = el("div", "outline");
  const sides = Object.entries({ left: x - corner.x, top: y - corner.y, width, height });
  for (const [side, length] of sides) box.style.setProperty(side, `${length * scale}px`);
  return box;
}

/** @param {Rect[]} areas @returns {Rect} */
function around(areas) {
  const [x, y] = [Math.min(...areas.map((it) => it.x)), Math.min(...areas.map((it) => it.y))];
  const right = Math.max(...areas.map((it) => it.x + it.width));
  return { x, y, width: right - x, height: Math.max(...areas.map((it) => it.y + it.height)) - y };
}

/**
 * Draws `size` items at a time, so that thousands cost no more than a screenful.
 * @template Item
 * @param {Item[]} items @param {number} size @param {(item: Item, index: number) => Node} draw
 */
function paged(items, size, draw) {
  const list = el("div", "paged");
  let shown = 0;
  const more = button("", () => {
    more.remove();
    for (const item of items.slice(shown, shown + size)) list.append(draw(item, shown++));
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown < items.length) list.append(more);
  });
  more.className = "more";
  more.click();
  return list;
}

/**
 * A section whose content is drawn when it is first opened.
 * @param {string} className @param {Child[]} summary @param {boolean} open @param {() => Node} draw
 */
function folding(className, summary, open, draw) {
  const details = el("details", className, el("summary", "", ...summary));
  const fill = () => details.open && details.children.length === 1 && details.append(draw());
  details.addEventListener("toggle", fill);
  details.open = open;
  fill();
  return details;
}

/**
 * A command line with a button that copies it.
 * @param {string[]} words
 */
function command(words) {
  const quote = (/** @type {string} */ word) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const line = words.map(quote).join(" ");
  const code = el("code", "", line);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    // The clipboard is closed to a page served over plain HTTP; the selection is then left.
    await navigator.clipboard?.writeText(line).then(() => (copy.textContent = "Copied"), () => {});
  });
  return el("span", "command", code, copy);
}
