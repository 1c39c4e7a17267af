// The filmstrip: the screen after each step, put together from the rectangles that changed.

/** @type {WeakMap<Element, (film: Film) => void>} */
const filmReaders = new WeakMap();

/**
 * Each test's film.js calls this.
 * @param {Film} film
 */
function xqaFilm(film) {
  if (document.currentScript) filmReaders.get(document.currentScript)?.(film);
}

/** @param {TestResult} test */
function filmstrip(test) {
  const script = el("script", "");
  const box = el("div", "film", script);
  filmReaders.set(script, (film) => film.frames.length && drawFilm(test, film, box));
  script.addEventListener("error", () => box.append("The filmstrip's files are missing."));
  script.src = address(test, "film.js");
  return box;
}

/** @param {TestResult} test @param {Film} film @param {HTMLElement} box */
async function drawFilm(test, film, box) {
  const { focus, frames } = film;
  // A play ends at the step that could not be played.
  const { place: last } = frames[frames.length - 1];
  const isAtLast = (/** @type {Problem} */ it) => !it.picture && it.place?.line === last.line && it.place.file === last.file;
  if (!film.after && test.problems?.some(isAtLast)) frames[frames.length - 1].failed = true;
  const patches = await Promise.all(
    frames.map((frame, index) => {
      if (!frame.patch) return null;
      const image = new Image();
      image.src = address(test, `film/${index}.png`);
      /** @type {Promise<HTMLImageElement | null>} */
      const loaded = new Promise((done) => {
        image.onload = () => done(image);
        image.onerror = () => done(null);
      });
      return loaded;
    }),
  );
  const screen = Object.assign(el("canvas", "screen"), { width: focus.width, height: focus.height });
  let painted = -1;
  const paintUpTo = (/** @type {number} */ last) => {
    for (let index = last < painted ? 0 : painted + 1; index <= last; index++) {
      const [image, patch] = [patches[index], frames[index].patch];
      if (image && patch) screen.getContext("2d")?.drawImage(image, patch.x - focus.x, patch.y - focus.y);
    }
    painted = last;
  };
  const show = (/** @type {number} */ chosen) => {
    paintUpTo(chosen);
    for (const list of [lines, stills]) list.forEach((item, index) => (item.ariaPressed = String(index === chosen)));
    steps.scrollTop = lines[chosen].offsetTop - steps.clientHeight / 2;
    strip.scrollLeft = stills[chosen].offsetLeft - strip.clientWidth / 2;
  };
  const step = (/** @type {number} */ index, /** @type {Child[]} */ ...children) => {
    const item = el("button", frames[index].failed ? "bad" : "", ...children);
    item.title = `${frames[index].place.file}:${frames[index].place.line}`;
    item.addEventListener("click", () => show(index));
    return item;
  };
  const lines = frames.map(({ place }, index) => step(index, el("i", "", String(place.line)), place.text));
  const stills = frames.map(({ place }, index) => {
    const scale = 96 / Math.max(focus.width, focus.height);
    const size = { width: Math.ceil(focus.width * scale), height: Math.ceil(focus.height * scale) };
    const still = Object.assign(el("canvas", ""), size);
    paintUpTo(index);
    const context = still.getContext("2d");
    if (context) context.imageSmoothingQuality = "high";
    context?.drawImage(screen, 0, 0, still.width, still.height);
    return step(index, still, el("i", "", String(place.line)));
  });
  const gap = (/** @type {number} */ count) => count > 0 && el("p", "quiet", `${plural(count, "step")} not kept`);
  const steps = el("div", "steps", gap(film.before), ...lines, gap(film.after));
  const strip = el("div", "strip", ...stills);
  box.tabIndex = 0;
  box.addEventListener("pointerenter", () => document.activeElement?.matches("input") || box.focus({ preventScroll: true }));
  box.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!move || !frames[painted + move]) return;
    event.preventDefault();
    show(painted + move);
  });
  box.append(steps, el("div", "still", screen), strip);
  const failure = frames.findIndex((frame) => frame.failed);
  show(failure < 0 ? frames.length - 1 : failure);
}
