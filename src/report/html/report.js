// The page: the run's summary, its causes, and the tests with the failures first. What is chosen
// is kept in the address, so that a reload or a link shows the same.

/** From the worst to the best. */
const STATUSES = ["could-not-work", "bad-input", "setup-failed", "failed", "flaky", "skipped", "recorded", "passed"];

const choices = () => new URLSearchParams(location.hash.slice(1));

/** @param {TestResult} test */
function searchedText({ name, problems = [], notes = [], environment = [] }) {
  const changes = problems.flatMap((problem) => problem.picture?.changes ?? []);
  const said = problems.flatMap((problem) => [problem.message, problem.diff, problem.place?.text]);
  const all = [name, ...notes, ...environment, ...said, ...changes.map((it) => `${it.widget} ${it.how}`)];
  return all.join("\n").toLowerCase();
}

/** @param {Run} run @param {number} played */
function drawHeader(run, played) {
  const facts = [
    `${plural(played, "test")} in ${run.seconds.toFixed(1)} s`,
    run.started.slice(0, 19).replace("T", " ") + " UTC",
    run.host,
    run.commit && `commit ${run.commit.slice(0, 10)}`,
    run.shard && `shard ${run.shard.number}/${run.shard.count}`,
  ];
  const counts = STATUSES.filter((it) => run.counts[it]).map((it) => el("span", `status ${it}`, countOf(run, it)));
  const unplayed = `${plural(run.total - played, "test")} not played`;
  return el(
    "header",
    "",
    el("div", "", el("h1", "tools", "xqa", ...counts), el("p", "quiet", facts.filter(Boolean).join(" · "))),
    document.getElementById("trend"),
    run.title && el("p", "note", run.title),
    run.purpose === "no-pictures" && el("p", "note", "No picture was compared."),
    (run.interrupted || run.total > played) && el("p", "note", `The run stopped early, with ${unplayed}.`),
    run.suspects && el("p", "note suspects", run.suspects.join("\n")),
  );
}

/** @param {Run} run @param {string} status */
function countOf(run, status) {
  return `${run.counts[status].toLocaleString("en")} ${status.replaceAll("-", " ")}`;
}

/** @param {Results} results @param {Cause[]} causes */
function drawReport({ run, tests }, causes) {
  const isFile = location.protocol === "file:";
  resultsFolder = isFile ? decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "") : run.folder;
  const rank = (/** @type {TestResult} */ test) => STATUSES.indexOf(test.status);
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  tests.sort((a, b) => rank(a) - rank(b) || byName(a.name, b.name));
  const texts = tests.map(searchedText);
  const causeOf = new Map(causes.map((cause) => [cause.id, cause]));
  const [list, scope] = [el("div", ""), el("div", "tools")];
  const search = el("input", "search");
  Object.assign(search, { type: "search", placeholder: "Search tests, widgets and messages", ariaLabel: "Search" });
  /** @type {Map<HTMLButtonElement, [string, string]>} */
  const toggles = new Map();

  /** @param {(chosen: URLSearchParams) => void} change */
  function choose(change) {
    const chosen = choices();
    chosen.delete("test");
    change(chosen);
    history.replaceState(null, "", `#${chosen}`);
    refresh();
  }

  /** @param {string} className @param {string} label @param {string} key @param {string} value */
  function toggle(className, label, key, value) {
    const element = button(label, () => {
      choose((chosen) => {
        const others = key === "status" ? chosen.getAll(key).filter((it) => it !== value) : [];
        const values = chosen.getAll(key).includes(value) ? others : [...others, value];
        chosen.delete(key);
        for (const it of values) chosen.append(key, it);
      });
      if (key === "cause" && element.ariaPressed === "true") listing.scrollIntoView();
    });
    element.ariaPressed = String(choices().getAll(key).includes(value));
    toggles.set(Object.assign(element, { className }), [key, value]);
    return element;
  }

  function refresh() {
    const chosen = choices();
    const [statuses, only, cause] = [chosen.getAll("status"), chosen.get("test"), causeOf.get(chosen.get("cause") ?? "")];
    const words = (search.value = chosen.get("search") ?? "").toLowerCase().split(/\s+/);
    for (const [element, [key, value]] of toggles) element.ariaPressed = String(chosen.getAll(key).includes(value));
    const ofCause = new Set(cause?.tests);
    const found = tests.filter(
      (test, index) =>
        words.every((word) => texts[index].includes(word)) &&
        (!statuses.length || statuses.includes(test.status)) &&
        (!cause || ofCause.has(test.name)) &&
        (only === null || test.name === only),
    );
    const isNarrowed = String(chosen) !== "";
    const drawRow = (/** @type {TestResult} */ test, /** @type {number} */ index) => {
      const first = test.problems?.[0];
      const headline = (cause ?? causeOf.get(first?.cause ?? ""))?.headline ?? first?.message.split("\n")[0];
      return drawTest(test, headline, index === 0 && (only !== null || (!!first && (isNarrowed || causes.length < 2))));
    };
    list.replaceChildren(found.length ? paged(found, 200, drawRow) : el("p", "quiet", "No test matches."));
    // The command above the list never takes more than the list shows.
    const isOnlyCause = cause && [...chosen].length === 1;
    const parts = [
      isNarrowed && button("Show all tests", () => choose((it) => [...it.keys()].forEach((key) => it.delete(key)))),
      cause && el("b", "", cause.headline),
      isOnlyCause && cause.acceptable && acceptCommand(`--cause=${cause.id}`),
      !isNarrowed && tests.some((it) => it.acceptable) && el("span", "command quiet", "Everything:", acceptCommand()),
    ];
    scope.replaceChildren(...parts.flatMap((part) => part || []));
  }

  const named = new Map(tests.map((test) => [test.name, test]));
  const drawCard = (/** @type {Cause} */ cause) =>
    drawCause(cause, named, toggle("count", plural(cause.tests.length, "test"), "cause", cause.id));
  const chips = STATUSES.filter((it) => run.counts[it]).map((it) => toggle(`status ${it}`, countOf(run, it), "status", it));
  const listing = el("section", "tests", el("h2", "", "Tests"), el("div", "tools", ...chips, search), scope, list);
  const follow = () => {
    refresh();
    if (location.hash.length > 1) listing.scrollIntoView();
  };
  search.addEventListener("input", () => choose((it) => (search.value ? it.set("search", search.value) : it.delete("search"))));
  window.addEventListener("hashchange", follow);
  const overview = causes.length > 0 && el("section", "", el("h2", "", plural(causes.length, "cause")), paged(causes, 50, drawCard));
  document.body.append(drawHeader(run, tests.length), el("main", "", overview, listing));
  follow();
}

const embedded = (/** @type {string} */ id) => JSON.parse(document.getElementById(id)?.textContent ?? "");
drawReport(embedded("results"), embedded("causes"));
