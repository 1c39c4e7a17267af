// Works the report as a person would, and leaves what it saw as JSON in the page's title.

/** @param {"many" | "causes"} tour */
async function drive(tour) {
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
      if (it.complete) done(null);
    })));
    return images.map((it) => it.getBoundingClientRect().width);
  };

  const texts = (/** @type {string} */ selector) => all(selector).map((it) => it.textContent);

  const many = async () => {
    /** @type {Record<string, unknown>} */
    const seen = { title: document.title, rows: names().length, first: names()[0] };
    press("4,000 passed");
    seen.passed = names()[0];
    press("4,000 passed");
    press("999 tests");
    seen.group = all(".more").at(-1)?.textContent;
    press("999 tests");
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
  };

  const causes = async () => {
    /** @type {Record<string, unknown>} */
    const seen = { linked: names(), backtrace: texts(".test .details")[0], links: texts(".test a") };
    seen.added = texts(".test .added")[0];
    while (!all(".steps").length || all(".missing").length < 2) await pause();
    seen.failedStep = texts(".steps .bad");
    all(".film")[0].dispatchEvent(new Event("pointerenter"));
    document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
    seen.stepAfterKey = texts(".steps [aria-pressed=true]")[0];
    seen.counts = texts(".cause .count");
    seen.outputCauses = texts(".cause:has(.diff) h3");
    seen.missing = all(".cause .missing").length;
    seen.suspects = texts(".suspects")[0];
    seen.trend = texts("#trend figcaption")[0];
    press("2 tests");
    seen.ofCause = names();
    seen.command = texts(".tests > .tools .command code")[0];
    await pause();
    const showsChange = (/** @type {Element} */ it) => it.scrollLeft < 1900 && it.scrollLeft + it.clientWidth > 1920;
    seen.changeIsInView = all(".port").map(showsChange);
    press("Slider");
    seen.sliderStart = /** @type {HTMLInputElement} */ (all("input[type=range]")[0]).value;
    press("Overlay");
    seen.overlayOpacity = getComputedStyle(all(".tint")[0]).opacity;
    press("5 failed");
    seen.ofCauseAndStatus = names();
    seen.address = [...new URLSearchParams(location.hash.slice(1)).keys()];
    return seen;
  };

  document.title = encodeURIComponent(JSON.stringify(await { many, causes }[tour]().catch(String)));
}
