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

  const image = (/** @type {string | null} */ file, className = "") => {
    if (!file) return null;
    const element = el("img", className);
    Object.assign(element, { loading: "lazy", alt: "", src: address(test, file) });
    return element;
  };
  const shot = (/** @type {Shot | null} */ of, className = "") =>
    image(of && `pictures/${of.hash}.png`, className);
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
    const top = el("div", "top", shot(current));
    const range = el("input", "");
    Object.assign(range, { type: "range", value: "50", step: "any", ariaLabel: "Slider" });
    range.addEventListener("input", () => top.style.setProperty("--split", `${range.value}%`));
    const caption = el("span", "split", title("Recorded", recorded), range, title("Current", current));
    return [pane(caption, shot(recorded), top)];
  }

  /** @type {Record<string, () => Child[]>} */
  const views = {
    "Side by side": () => [
      recorded && pane(title("Recorded", recorded), shot(recorded)),
      current && pane(title("Current", current), shot(current)),
      overlay && pane("Differences", shot(current, "faint"), image(overlay)),
    ],
    Overlay: () => [
      pane(title("On the recorded", recorded), shot(recorded), image(overlay)),
      pane(title("On the current", current), shot(current), image(overlay)),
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
  requestAnimationFrame(centre);
  const next = button(`Next of ${regions.length} changes`, () => {
    region = (region + 1) % regions.length;
    centre();
  });
  const zooming = el("span", "group", button("−", () => scale(0.5)), zoomLabel, button("+", () => scale(2)));
  const tools = el("div", "tools", overlay && el("span", "group", ...tabs), zooming, regions.length > 1 && next);
  return el("div", "viewer", tools, panes);
}
