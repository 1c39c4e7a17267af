// One test: its row in the list, and all that is known of it.

/** The results folder, as `--results` needs it. It may have been downloaded since the run. */
let resultsFolder = "";

/** @param {string[]} words */
function acceptCommand(...words) {
  const flag = resultsFolder === "xqa-results" ? [] : [`--results=${resultsFolder}`];
  return command(["xqa", "accept", ...flag, ...words]);
}

/** @param {TestResult} test @param {string[]} flags */
function acceptTestCommand(test, ...flags) {
  return acceptCommand(...flags, ...(test.name.startsWith("-") ? ["--"] : []), test.name);
}

/** @param {string[]} lines */
function drawDiff(lines) {
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed", "@": "quiet", ".": "quiet" };
  return el("pre", "diff", ...lines.map((line) => el("div", classes[line[0]] ?? "", line)));
}

/**
 * Its first line as a sentence, and the rest, such as a backtrace, as it was laid out.
 * @param {Problem} problem
 */
function drawMessage({ kind, message }) {
  const [title, ...rest] = message.split("\n");
  const badge = ["crash", "hang"].includes(kind) && el("span", "badge", kind);
  return el("div", "message", el("p", "", badge, title), rest.length > 0 && el("pre", "details", rest.join("\n")));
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
    ...(place ? [place, ...(place.callers ?? [])] : []).map(({ file, line, text }) =>
      el("div", "place", el("span", "quiet", `${file}:${line}  `), text.trim())),
    drawMessage(problem),
    picture && paged(picture.changes, 6, drawChange),
    picture && (picture.recorded || picture.current) && viewer(test, picture),
    diff && drawDiff(diff.replace(/\n$/, "").split("\n")),
    oneOfMany && picture && acceptTestCommand(test, `--picture=${picture.label}`),
    oneOfMany && diff && acceptTestCommand(test, "--output"),
  );
}

/** @param {TestResult} test @param {string | undefined} headline @param {boolean} open */
function drawTest(test, headline, open) {
  const { problems = [], notes = [], environment = [], kept = [] } = test;
  const summary = [
    el("span", `status ${test.status}`, test.status.replaceAll("-", " ")),
    el("span", "name", test.name),
    el("span", "headline", headline ?? test.recording ?? notes[0]),
    el("span", "quiet", `${test.seconds.toFixed(2)} s`),
  ];
  return folding("test", summary, open, () => {
    const played = test.filmstrip || test.acceptable || ["passed", "recorded", "flaky"].includes(test.status);
    const links = [
      link("Link", `#${new URLSearchParams({ test: test.name })}`),
      played && link("Output", address(test, "output.prt")),
      ...kept.map((file) => link(file.replace(/^files\//, ""), address(test, file))),
    ];
    const origin = [test.script, test.baseline && `baseline in ${test.baseline}`].filter(Boolean).join(" · ");
    return el(
      "div",
      "body",
      el("div", "tools", el("span", "quiet", origin), ...links, test.acceptable && acceptTestCommand(test)),
      ...notes.map((note) => el("p", "note", note)),
      environment.length > 0 &&
        el("div", "note", el("b", "", "The environment differs"), paged(environment, 8, (it) => el("div", "", it))),
      paged(problems, 10, (problem) => drawProblem(test, problem)),
      test.filmstrip && folding("filmstrip", ["Filmstrip"], true, () => filmstrip(test)),
    );
  });
}
