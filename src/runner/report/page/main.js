// The list of tests, its filters and the keys. The address holds all that is chosen, so it is the link to send.

/** @typedef {{test: Test, key: string, words: string}} Entry */

/** Failures first. @param {Test[]} tests @returns {Entry[]} */
function entriesOf(tests) {
  const urgency = ["fail", "error", "not_run", "pass", "skipped"];
  const counts = new Map();
  const entries = tests.map((test) => {
    const name = `${test.suite}/${test.id}${test.repetition > 1 ? ` #${test.repetition}` : ""}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const key = counts.get(name) > 1 ? `${name} (${counts.get(name)})` : name;
    return { test, key, words: [key, test.file, test.env, test.reason, ...test.tags, ...test.warnings].join("\n").toLowerCase() };
  });
  return entries.sort((a, b) => urgency.indexOf(a.test.status) - urgency.indexOf(b.test.status));
}

/** @type {Record<string, (test: Test) => boolean>} */
const filters = {
  all: () => true,
  ...Object.fromEntries(["fail", "error", "not_run", "pass", "skipped"].map((status) =>
    [status, (/** @type {Test} */ test) => test.status === status])),
  flaky: (test) => test.flaky,
  warnings: (test) => test.warnings.length > 0,
};

class ReportPage {
  static rowsAtOnce = 100;

  chosen = new URLSearchParams();
  /** @type {Entry[]} */
  found = [];
  shownRows = ReportPage.rowsAtOnce;
  /** @type {Entry | undefined} */
  opened;
  /** @type {ReturnType<typeof traceOf> | null} */
  trace = null;

  search = make("input", { type: "search", placeholder: "Search tests and messages", "aria-label": "Search" });
  tags = make("select", { "aria-label": "Tag" }, make("option", { value: "" }, "any tag"));
  list = make("div", { class: "tests" });
  detail = make("article", { tabindex: -1 });

  /** @param {Test[]} tests */
  constructor(tests) {
    this.entries = entriesOf(tests);
    this.statuses = Object.entries(filters).flatMap(([name, holds]) => {
      const count = tests.filter(holds).length;
      return count > 0 ? button(`${name.replace("_", " ")} ${count}`, () => this.filter("status", name), { value: name }) : [];
    });
    for (const tag of [...new Set(tests.flatMap((test) => test.tags))].sort()) this.tags.append(make("option", { value: tag }, tag));
    this.tags.hidden = this.tags.length === 1;
    this.search.addEventListener("input", () => this.filter("search", this.search.value));
    this.tags.addEventListener("change", () => this.filter("tag", this.tags.value));
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (event) => this.takeKey(event));
    const finder = make("aside", {}, this.search, make("nav", {}, ...this.statuses, this.tags), this.list);
    document.body.append(make("main", {}, finder, this.detail));
    this.followAddress();
  }

  followAddress() {
    this.chosen = new URLSearchParams(location.hash.slice(1));
    this.search.value = this.chosen.get("search") ?? "";
    this.tags.value = this.chosen.get("tag") ?? "";
    this.findTests();
    this.showTest();
    this.showList();
  }

  /** @param {Record<string, string>} changes an empty one is taken away */
  addressWith(changes) {
    return "#" + new URLSearchParams(Object.entries({ ...Object.fromEntries(this.chosen), ...changes }).filter(([, value]) => value));
  }

  /** @param {Record<string, string>} changes */
  note(changes) {
    const address = this.addressWith(changes);
    this.chosen = new URLSearchParams(address.slice(1));
    history.replaceState(null, "", address);
  }

  /** @param {string} name @param {string} value */
  filter(name, value) {
    this.note({ [name]: value });
    this.shownRows = ReportPage.rowsAtOnce;
    this.findTests();
    this.showList();
  }

  findTests() {
    const [status, tag] = [this.chosen.get("status") ?? "all", this.chosen.get("tag")];
    const holds = Object.hasOwn(filters, status) ? filters[status] : filters.all;
    const wanted = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    this.found = this.entries.filter(({ test, words }) =>
      holds(test) && (!tag || test.tags.includes(tag)) && wanted.every((word) => words.includes(word)));
    for (const choice of this.statuses) choice.setAttribute("aria-pressed", String(filters[choice.value] === holds));
  }

  /** Only some rows, around the test that is open, so that a key costs the same however many there are. */
  showList() {
    const place = this.opened ? this.found.indexOf(this.opened) : -1;
    const first = place < this.shownRows ? 0 : place - ReportPage.rowsAtOnce / 2;
    const rows = this.found.slice(first, first + this.shownRows).map((entry) => {
      const { test, key } = entry;
      return make("a", { class: test.status, href: this.addressWith({ test: key, at: "" }), "aria-current": String(entry === this.opened) },
        make("b", {}, test.flaky ? "flaky" : test.status.replace("_", " ")), make("span", { class: "id" }, key),
        test.warnings.length > 0 && make("small", {}, countOf(test.warnings.length, "warning")));
    });
    const hidden = this.found.length - rows.length;
    const showMore = () => {
      this.shownRows *= 4;
      this.showList();
    };
    this.list.replaceChildren(...rows, hidden > 0 ? button(`Show more of the other ${hidden}`, showMore) : "",
      rows.length === 0 ? make("p", {}, "No test matches.") : "");
  }

  showTest() {
    const key = this.chosen.get("test");
    document.body.classList.toggle("has-test", key !== null);
    this.opened = key === null ? this.found[0] : this.entries.find((entry) => entry.key === key);
    const back = make("a", { class: "back", href: this.addressWith({ test: "", at: "" }) }, "All tests");
    this.trace = null;
    if (!this.opened) return this.detail.replaceChildren(back, make("p", {}, key === null ? "" : `This run has no test ${key}.`));

    const { test, key: own } = this.opened;
    const stop = this.chosen.has("at") ? Number(this.chosen.get("at")) || 0 : undefined;
    if (test.trace?.moments.length) this.trace = traceOf(test.trace, stop, (at) => this.note({ test: own, at: String(at) }));
    const copy = button("Copy link", async () => {
      this.note({ test: own });
      const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
      copy.textContent = isCopied ? "Copied" : "Copy it from the address bar";
    });
    const title = make("h2", {}, make("b", {}, test.flaky ? "flaky" : test.status.replace("_", " ")), " ", own);
    this.detail.replaceChildren(make("div", { class: test.status }, back, make("nav", {}, title, copy), ...detailOf(test, this.trace?.element)));
    this.detail.scrollTo(0, 0);
  }

  /** @param {number} count how far from the test that is open */
  openNeighbour(count) {
    const entry = this.found[(this.opened ? this.found.indexOf(this.opened) : -1) + count] ?? (count === 0 && this.found[0]);
    if (!entry) return;
    this.note({ test: entry.key, at: "" });
    this.showTest();
    this.showList();
    this.list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const openFirst = () => {
      this.openNeighbour(0);
      this.detail.focus();
    };
    /** @type {Record<string, () => void>} */
    let actions = { "/": () => this.search.select(), j: () => this.openNeighbour(1), k: () => this.openNeighbour(-1) };
    if (event.target === this.search) actions = { Enter: openFirst, ArrowDown: actions.j, ArrowUp: actions.k };
    else if (event.target === this.tags) actions = {};
    else if (!(event.target instanceof HTMLInputElement)) {
      Object.assign(actions, { ArrowLeft: () => this.trace?.moveBy(-1), ArrowRight: () => this.trace?.moveBy(1) });
    }
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }
}

if (dataOf("coverage")) document.querySelector("header")?.append(coverageOf(dataOf("coverage")));
const reportedTests = dataOf("report")?.tests;
if (reportedTests?.length) new ReportPage(reportedTests);
if (dataOf("differences")) document.body.append(...differencesOf(dataOf("differences")));
