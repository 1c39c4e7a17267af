// Works the report as a person would, and leaves what it saw as JSON in the page's title.

(async () => {
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
  const pause = () => new Promise((done) => setTimeout(done, 200));
  const press = (/** @type {string} */ label) => {
    const found = all("button").find((it) => it.textContent?.startsWith(label));
    if (!(found instanceof HTMLElement)) throw new Error(`no button ${label}`);
    found.click();
  };
  const find = (/** @type {string} */ text) => {
    const search = document.querySelector("input");
    if (search) search.value = text;
    search?.dispatchEvent(new Event("input"));
  };
  const names = () => all(".name").map((it) => it.textContent);
  const colour = () => {
    const screen = document.querySelector("canvas");
    return screen?.getContext("2d")?.getImageData(20, 15, 1, 1).data[2];
  };
  const widths = async () => {
    const images = [...document.images].filter((it) => it.closest(".port"));
    await Promise.all(images.map((it) => new Promise((done) => {
      it.onload = it.onerror = done;
      it.loading = "eager";
      if (it.complete) done(null);
    })));
    return images.map((it) => it.getBoundingClientRect().width);
  };

  /** @type {Record<string, unknown>} */
  const seen = { title: document.title, rows: names().length, first: names()[0] };
  press("4,000 passed");
  seen.passed = names()[0];
  press("4,000 passed");
  press("999 tests:");
  seen.group = all(".more").at(-1)?.textContent;
  press("999 tests:");
  find("copy-777");
  seen.found = names();
  seen.command = all(".test .command code")[0].textContent;
  seen.sideBySide = await widths();
  press("+");
  press("Overlay");
  seen.overlay = await widths();
  press("Slider");
  seen.slider = all("input[type=range]").length;
  while (!all(".steps").length) await pause();
  seen.steps = all(".steps button").map((it) => it.textContent);
  seen.failingFrame = colour();
  press("1CompareVisual");
  seen.firstFrame = colour();
  find("hacked");
  seen.diff = all(".diff .added")[0].textContent;
  seen.nasty = names();
  seen.requests = performance.getEntriesByType("resource").filter((it) => !it.name.startsWith("file:")).length;
  return seen;
})().catch(String).then((seen) => (document.title = encodeURIComponent(JSON.stringify(seen))));
