// The page: the run's summary, its filters, and the tests with the failures first.

/** From the worst to the best. */
const STATUSES = ["could-not-work", "bad-input", "setup-failed", "failed", "flaky", "skipped", "recorded", "passed"];

/** @param {Problem} problem */
function headline(problem) {
  const change = problem.picture?.changes[0];
  return change ? `${change.widget} ${change.how}` : problem.message.split("\n")[0];
}

/** @param {TestResult} test @param {string[]} flags */
function acceptCommand(test, ...flags) {
  return command(["xqa", "accept", ...flags, ...(test.name.startsWith("-") ? ["--"] : []), test.name]);
}

/** @param {string} diff */
function drawDiff(diff) {
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed", "@": "quiet" };
  const lines = diff.replace(/\n$/, "").split("\n");
  return el("pre", "diff", ...lines.map((line) => el("div", classes[line[0]] ?? "", line)));
}

/** @param {TestResult} test @param {Problem} problem */
function drawProblem(test, problem) {
  const { place, picture, diff } = problem;
  const drawChange = (/** @type {Change} */ change) =>
    el("div", "change", el("code", "", change.widget), ` ${change.how}`);
  const oneOfMany = test.acceptable && (test.problems?.length ?? 0) > 1;
  return el(
    "section",
    "problem",
    place && el("div", "place", el("span", "quiet", `${place.file}:${place.line}  `), place.text.trim()),
    el(problem.message.includes("\n") ? "pre" : "p", "message", problem.message),
    picture && paged(picture.changes, 6, drawChange),
    picture && viewer(test, picture),
    diff && drawDiff(diff),
    oneOfMany && picture && acceptCommand(test, `--picture=${picture.label}`),
  );
}

/** @param {TestResult} test @param {boolean} open */
function drawTest(test, open) {
  const { problems = [], notes = [], environment = [] } = test;
  const summary = [
    el("span", `status ${test.status}`, test.status.replaceAll("-", " ")),
    el("span", "name", test.name),
    el("span", "headline", problems.length ? headline(problems[0]) : notes[0]),
    el("span", "quiet", `${test.seconds.toFixed(2)} s`),
  ];
  return folding("test", summary, open, () => {
    const output = Object.assign(el("a", "", "Output"), { href: address(test, "output.prt") });
    const played = test.filmstrip || ["passed", "recorded", "flaky"].includes(test.status);
    return el(
      "div",
      "body",
      el("div", "tools", el("span", "quiet", test.script), played && output, test.acceptable && acceptCommand(test)),
      ...notes.map((note) => el("p", "note", note)),
      environment.length > 0 &&
        el("div", "note", el("b", "", "The environment differs"), paged(environment, 8, (it) => el("div", "", it))),
      paged(problems, 10, (problem) => drawProblem(test, problem)),
      test.filmstrip && folding("filmstrip", ["Filmstrip"], true, () => filmstrip(test)),
    );
  });
}

/**
 * The changes that several tests share, the commonest first.
 * @param {TestResult[]} tests
 */
function sharedChanges(tests) {
  /** @type {Map<string, {problem: Problem, tests: Set<TestResult>}>} */
  const groups = new Map();
  for (const test of tests) {
    for (const problem of test.problems ?? []) {
      if (!problem.signature) continue;
      const group = groups.get(problem.signature) ?? { problem, tests: new Set() };
      groups.set(problem.signature, group);
      group.tests.add(test);
    }
  }
  return [...groups.values()].filter((group) => group.tests.size > 1).sort((a, b) => b.tests.size - a.tests.size);
}

/** @param {Results} results */
function drawReport({ run, tests }) {
  const rank = (/** @type {TestResult} */ test) => STATUSES.indexOf(test.status);
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  tests.sort((a, b) => rank(a) - rank(b) || byName(a.name, b.name));
  const words = tests.map(({ name, problems = [], notes = [], environment = [] }) => {
    const changes = problems.flatMap((problem) => problem.picture?.changes ?? []);
    const said = problems.flatMap((problem) => [problem.message, problem.diff, problem.place?.text]);
    const all = [name, ...notes, ...environment, ...said, ...changes.map((it) => `${it.widget} ${it.how}`)];
    return all.join("\n").toLowerCase();
  });
  const list = el("main", "");
  const search = el("input", "search");
  Object.assign(search, { type: "search", placeholder: "Search tests, widgets and messages", ariaLabel: "Search" });
  /** @type {Map<HTMLButtonElement, (test: TestResult) => boolean>} */
  const filters = new Map();

  function refresh() {
    const wanted = search.value.toLowerCase().split(/\s+/);
    const active = [...filters].filter(([chip]) => chip.ariaPressed === "true");
    const found = tests.filter(
      (test, index) =>
        wanted.every((word) => words[index].includes(word)) &&
        (!active.length || active.some(([, admits]) => admits(test))),
    );
    const rows = paged(found, 200, (test, index) => drawTest(test, index < 3 && !!test.problems));
    list.replaceChildren(found.length ? rows : el("p", "quiet", "No test matches."));
  }

  /** @param {string} className @param {string} label @param {(test: TestResult) => boolean} admits */
  function filter(className, label, admits) {
    const chip = button(label, () => {
      chip.ariaPressed = String(chip.ariaPressed !== "true");
      refresh();
    });
    filters.set(Object.assign(chip, { className }), admits);
    return chip;
  }

  const chips = STATUSES.filter((status) => run.counts[status]).map((status) => {
    const label = `${run.counts[status].toLocaleString("en")} ${status.replaceAll("-", " ")}`;
    return filter(`status ${status}`, label, (test) => test.status === status);
  });
  const groups = sharedChanges(tests);
  const drawGroup = (/** @type {(typeof groups)[0]} */ group) =>
    filter("shared", `${plural(group.tests.size, "test")}: ${headline(group.problem)}`, (test) => group.tests.has(test));
  const facts = [
    `${plural(tests.length, "test")} in ${run.seconds.toFixed(1)} s`,
    run.started.slice(0, 19).replace("T", " ") + " UTC",
    run.host,
    run.commit && `commit ${run.commit.slice(0, 10)}`,
    run.shard && `shard ${run.shard.number}/${run.shard.count}`,
  ];
  const unplayed = `${plural(run.total - tests.length, "test")} not played`;
  search.addEventListener("input", refresh);
  refresh();
  document.body.append(
    el(
      "header",
      "",
      el("div", "tools", el("h1", "", "xqa"), el("span", "quiet", facts.filter(Boolean).join(" · "))),
      document.getElementById("trend"),
      (run.interrupted || run.total > tests.length) && el("p", "note", `The run stopped early, with ${unplayed}.`),
      el("div", "tools", ...chips, search, tests.some((test) => test.acceptable) && command(["xqa", "accept"])),
      groups.length > 0 && el("div", "groups", el("b", "", "Equal changes"), paged(groups, 5, drawGroup)),
    ),
    list,
  );
}

drawReport(JSON.parse(document.getElementById("results")?.textContent ?? ""));
