// The pictures of one checkpoint: side by side, overlaid, or under a slider.

/** @param {TestResult} test @param {PictureChange} change */
function viewer(test, change) {
  const { recorded, current, overlay, regions } = change;
  const width = Math.max(recorded?.width ?? 0, current?.width ?? 0);
  const height = Math.max(recorded?.height ?? 0, current?.height ?? 0);
  const panes = el("div", "panes");
  const zoomLabel = el("span", "zoom");
  let zoom = 1;
  let region = 0;

  const shot = (/** @type {Shot | null} */ of, className = "") =>
    of && Object.assign(image(test, `pictures/${of.hash}.png`, of.width, of.height), { className });
  const marks = (className = "") => overlay && Object.assign(image(test, overlay, width, height), { className });
  const outlines = () => regions.map((it) => outline(it));
  const title = (/** @type {string} */ name, /** @type {Shot | null} */ of) =>
    of ? `${name}, ${of.width}×${of.height}` : name;
  const ports = () => [...panes.querySelectorAll(".port")];

  /** @param {Child} caption @param {Child[]} layers */
  function pane(caption, ...layers) {
    const stage = el("div", "stage", ...layers);
    Object.assign(stage.style, { width: `${width}px`, height: `${height}px` });
    const port = el("div", "port", stage);
    port.addEventListener("scroll", () => {
      for (const other of ports()) if (other !== port) other.scrollTo(port.scrollLeft, port.scrollTop);
    });
    return el("figure", "", el("figcaption", "", caption), port);
  }

  function slider() {
    const [top, line, range] = [el("div", "top", shot(current)), el("div", "divider"), el("input", "")];
    const area = regions[region];
    const start = area ? area.x + area.width / 2 : width / 2;
    Object.assign(range, { type: "range", max: width, step: "any", value: start, ariaLabel: "Slider" });
    const caption = el("span", "split", title("Recorded", recorded), range, title("Current", current));
    const figure = pane(caption, shot(recorded), top, line);
    const split = () => figure.style.setProperty("--split", `${range.value}px`);
    range.addEventListener("input", split);
    line.parentElement?.addEventListener("pointermove", (event) => {
      if (!event.buttons) return;
      range.value = String((event.clientX - (top.closest(".port")?.getBoundingClientRect().left ?? 0) + ports()[0].scrollLeft) / zoom);
      split();
    });
    split();
    return [figure];
  }

  /** @type {Record<string, () => Child[]>} */
  const views = {
    "Side by side": () => [
      recorded && pane(title("Recorded", recorded), shot(recorded)),
      current && pane(title("Current", current), shot(current)),
      overlay && pane("Differences", shot(current, "faint"), marks(), ...outlines()),
    ],
    Overlay: () => [
      pane(title("On the recorded", recorded), shot(recorded), marks("tint"), ...outlines()),
      pane(title("On the current", current), shot(current), marks("tint"), ...outlines()),
    ],
    Slider: slider,
  };

  function centre() {
    const area = regions[region];
    panes.style.setProperty("--zoom", String(zoom));
    zoomLabel.textContent = `${zoom * 100}%`;
    for (const port of area ? ports() : []) {
      const start = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
        at * zoom - Math.max(0, room - size * zoom) / 2;
      port.scrollTo(start(area.x, area.width, port.clientWidth), start(area.y, area.height, port.clientHeight));
    }
  }

  const scale = (/** @type {number} */ factor) => {
    zoom = Math.min(32, Math.max(0.125, zoom * factor));
    centre();
  };
  const tabs = Object.entries(views).map(([name, draw]) =>
    button(name, (pressed) => {
      for (const tab of tabs) tab.ariaPressed = String(tab === pressed);
      panes.replaceChildren(...draw().flatMap((child) => child || []));
      centre();
    }),
  );
  tabs[0].click();
  // The panes have no size to centre in until they are on the page.
  queueMicrotask(centre);
  const next = button(`Next of ${regions.length} changes`, () => {
    region = (region + 1) % regions.length;
    centre();
  });
  const zooming = el("span", "group", button("−", () => scale(0.5)), zoomLabel, button("+", () => scale(2)));
  const tools = el("div", "tools", overlay && el("span", "group", ...tabs), zooming, regions.length > 1 && next);
  return el("div", "viewer", tools, panes);
}
