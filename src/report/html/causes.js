// The list of causes, with which the page opens.

const SAMPLE = { width: 220, height: 110, margin: 30 };

/**
 * The part of a picture that holds its changes, with some room around them.
 * @param {PictureChange} change @param {Shot} shot @returns {Rect}
 */
function sampleArea({ regions, recorded, current }, shot) {
  const isResized = recorded?.width !== current?.width || recorded?.height !== current?.height;
  if (isResized || !regions.length) return { x: 0, y: 0, width: shot.width, height: shot.height };
  const changed = around(regions);
  const fit = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ least, /** @type {number} */ all) => {
    const length = Math.min(all, Math.max(least, size + SAMPLE.margin));
    return [Math.max(0, Math.min(all - length, Math.round(at + (size - length) / 2))), length];
  };
  const [x, width] = fit(changed.x, changed.width, SAMPLE.width, shot.width);
  const [y, height] = fit(changed.y, changed.height, SAMPLE.height, shot.height);
  return { x, y, width, height };
}

/** @param {TestResult} test @param {PictureChange} change */
function samplePictures(test, change) {
  const shots = [change.recorded, change.current];
  const areas = shots.map((shot) => shot && sampleArea(change, shot));
  const scale = Math.min(1, ...areas.flatMap((it) => (it ? [SAMPLE.width / it.width, SAMPLE.height / it.height] : [])));
  const sides = shots.map((shot, side) => {
    const area = areas[side];
    if (!shot || !area) return null;
    const picture = image(test, `pictures/${shot.hash}.png`, shot.width * scale, shot.height * scale);
    picture.style.margin = `${-area.y * scale}px 0 0 ${-area.x * scale}px`;
    const isAlike = areas.every((it) => it?.width === area.width && it.height === area.height);
    const marks = (isAlike ? change.regions : []).map((it) => outline(it, area, scale));
    const frame = el("div", "crop", picture, ...marks);
    Object.assign(frame.style, { width: `${area.width * scale}px`, height: `${area.height * scale}px` });
    return el("figure", "", frame, el("figcaption", "", side ? "Current" : "Recorded"));
  });
  return el("div", "sample", ...sides);
}

/** @param {TestResult} test @param {Problem} problem */
function drawSample(test, { picture, diff, message, place }) {
  if (picture?.recorded || picture?.current) return samplePictures(test, picture);
  const lines = diff?.split("\n") ?? [];
  const changed = ["-", "+"].flatMap((sign) => lines.filter((line) => line[0] === sign).slice(0, 3));
  const details = [place?.text.trim(), ...message.split("\n").slice(1, 6)].filter(Boolean).join("\n");
  return el("div", "sample", diff ? drawDiff(changed) : el("pre", "details", details || message));
}

/**
 * @param {Cause} cause @param {Map<string, TestResult>} tests
 * @param {HTMLButtonElement} chooser Shows the cause's tests in the list.
 */
function drawCause(cause, tests, chooser) {
  const test = tests.get(cause.tests[0]);
  const own = test?.problems?.filter((it) => it.cause === cause.id) ?? [];
  const problem = own.find((it) => it.picture) ?? own[0];
  const names = cause.tests.slice(0, 4).map((name) => link(name, `#${new URLSearchParams({ test: name })}`));
  const badge = problem && ["crash", "hang"].includes(problem.kind) && el("span", "badge", problem.kind);
  return el(
    "article",
    "cause",
    chooser,
    el(
      "div",
      "about",
      el("h3", "", badge, cause.headline),
      el("div", "tools", ...names, cause.tests.length > 4 && el("span", "quiet", `and ${cause.tests.length - 4} more`)),
      cause.acceptable && acceptCommand(`--cause=${cause.id}`),
    ),
    test && problem && drawSample(test, problem),
  );
}
