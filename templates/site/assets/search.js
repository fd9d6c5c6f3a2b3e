// The front page. The address holds the whole search, so it can be shared, and a reload or Back returns to it.
"use strict";

const PAGE = 48;
const FILTERS = ["category", "mechanism", "access", "size", "difficulty"];
const ACCESS = new Map([["open", "Open repair"], ["members", "Members’ repair"]]);
const SIZES = new Map([["small", "Up to 20 lines"], ["medium", "21 to 80 lines"], ["large", "Over 80 lines"]]);
const DIFFICULTIES = new Map([["easy", "Easy: 70% or more"], ["medium", "Medium: 30% to 70%"], ["hard", "Hard: under 30%"]]);
// A fault without a solve rate comes last.
const SORTS = new Map([
  ["", { label: "Best match", key: () => 0 }],
  ["smallest", { label: "Smallest first", key: ({ lines }) => lines }],
  ["largest", { label: "Largest first", key: ({ lines }) => -lines }],
  ["easiest", { label: "Easiest first", key: ({ rate }) => -(rate ?? -1), needsRates: true }],
  ["hardest", { label: "Hardest first", key: ({ rate }) => rate ?? 2, needsRates: true }],
]);
const EXCERPTS = { cause: "Root cause", contract: "Contract" };
const EXCERPT_REACH = 70;

const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const casesIn = (matches) => matches.reduce((sum, { cases }) => sum + cases.length, 0);
const quoted = (typed) => `“${typed.replace(/["“”]/g, "")}”`;
const pageOf = (id) => `cases/${id}.html`;

const asked = new URLSearchParams(location.search);
const state = Object.fromEntries(["q", ...FILTERS, "sort"].map((name) => [name, asked.get(name) ?? ""]));
let shown = Math.max(PAGE, parseInt(asked.get("shown")) || 0);
let finder, labels, matches, stems;

// Filters

function labelsOf(faults, mechanisms) {
  const sorted = (pairs) => new Map([...pairs].sort(([, one], [, other]) => order(one, other)));
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const uses = new Map();
  for (const { title } of mechanisms) uses.set(title, (uses.get(title) ?? 0) + 1);
  return {
    category: sorted(new Map(faults.map(({ category }) => [category, category]))),
    mechanism: sorted(mechanisms.map(({ name, title }) => [name, uses.get(title) > 1 ? `${title} · ${name}` : title])),
    access: ACCESS,
    size: SIZES,
    difficulty: DIFFICULTIES,
  };
}

function filtered(found, ignored = []) {
  const filters = FILTERS.filter((name) => state[name] && !ignored.includes(name));
  return found.filter(({ fault }) => filters.every((name) => fault[name] === state[name]));
}

// A filter offers only what leads to some case, besides its present choice.
function drawFilter(name, found) {
  const counts = new Map(state[name] ? [[state[name], 0]] : []);
  for (const { fault, cases } of filtered(found, [name])) {
    counts.set(fault[name], (counts.get(fault[name]) ?? 0) + cases.length);
  }
  const options = document.createDocumentFragment();
  options.append(new Option("All", ""));
  for (const value of new Set([...labels[name].keys(), state[name]])) {
    const label = labels[name].get(value) ?? value;
    if (counts.has(value)) options.append(new Option(`${label} (${counts.get(value).toLocaleString("en")})`, value));
  }
  byId(name).replaceChildren(options);
  byId(name).value = state[name];
}

// Advice: why nothing was found, and a button for each way out

function offer(label, changes) {
  const button = element("button", { type: "button", className: "button", textContent: label });
  button.addEventListener("click", () => restart(changes));
  return button;
}

const emptied = (names) => Object.fromEntries(names.map((name) => [name, ""]));
const reason = (textContent) => element("p", { textContent });

function adviceOnFilters(found) {
  const chosen = FILTERS.filter((name) => state[name]);
  const offers = chosen
    .map((name) => [name, casesIn(filtered(found, [name]))])
    .filter(([, count]) => count)
    .map(([name, count]) => offer(`Remove the ${name} filter: ${counted(count, "case")}`, emptied([name])));
  const described = chosen.map((name) => `the ${name} ${quoted(labels[name].get(state[name]) ?? state[name])}`);
  return [
    reason(`${counted(casesIn(found), "case")} would match, but none has ${described.join(" and ")}.`),
    ...(offers.length ? offers : [offer("Remove the filters", emptied(chosen))]),
  ];
}

function adviceOnQuery({ ids, terms }) {
  if (ids.length) {
    const names = ids.map(({ typed }) => quoted(typed)).join(" or ");
    return [reason(`No case${terms.length ? " with these words" : ""} has the id ${names}.`)];
  }
  if (!terms.length) return [reason("The search looks for words, numbers and ids, not for signs.")];
  const required = terms.filter((term) => term.isRequired);
  const absent = required.filter(({ scores }) => !scores.some(Boolean));
  const without = (left) => terms.filter((term) => !left.includes(term)).map(({ typed }) => typed).join(" ");
  if (!absent.length) {
    const offers = required.map((term) => offer(`Leave out ${quoted(term.typed)}`, { q: without([term]) }));
    return [reason("Each of these words is in some case, but no case has them all."), ...offers];
  }
  const advice = [reason(`No case mentions ${absent.map(({ typed }) => quoted(typed)).join(" or ")}.`)];
  if (absent.length < required.length) advice.push(offer(`Search for ${quoted(without(absent))}`, { q: without(absent) }));
  return advice;
}

function advice(result) {
  const unknown = FILTERS.filter((name) => state[name] && !labels[name].has(state[name]));
  if (unknown.length) {
    const reasons = unknown.map((name) => reason(`This archive has no ${name} ${quoted(state[name])}.`));
    return [...reasons, offer(`Remove the ${unknown.join(" and ")} filter`, emptied(unknown))];
  }
  if (!matches.length) return result.matches.length ? adviceOnFilters(result.matches) : adviceOnQuery(result);
  return result.isBareNumber ? [offer(`Look for ${state.q} in the text instead`, { q: `"${state.q.trim()}"` })] : [];
}

// Results

const hitsIn = (text) => (stems.size ? [...text.matchAll(WORD)].filter(([word]) => stems.has(stemOf(word))) : []);

function withMarks(text) {
  const pieces = [];
  let end = 0;
  for (const { 0: word, index } of hitsIn(text)) {
    pieces.push(text.slice(end, index), element("mark", { textContent: word }));
    end = index + word.length;
  }
  return [...pieces, text.slice(end)];
}

// Where the card's own words don't show why it was found, the root cause or the contract does.
function excerpt(fault) {
  const seen = new Set(hitsIn(`${fault.title} ${fault.abstract}`).map(([word]) => stemOf(word)));
  for (const [field, label] of Object.entries(EXCERPTS)) {
    const text = fault[field] ?? "";
    const hit = hitsIn(text).find(([word]) => !seen.has(stemOf(word)));
    if (!hit) continue;
    const start = text.lastIndexOf(" ", hit.index - EXCERPT_REACH) + 1;
    const end = `${text} `.indexOf(" ", Math.min(hit.index + EXCERPT_REACH, text.length));
    const part = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
    return [element("b", { textContent: `${label}: ` }), ...withMarks(part)];
  }
  return [];
}

function cardFor({ fault, cases }) {
  const card = byId("result").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const firstId = cases[0][1];
  part(".eyebrow").append(`${firstId} · `, ...withMarks(fault.category));
  Object.assign(part("h2 a"), { href: pageOf(firstId) }).append(...withMarks(fault.title));
  part(".abstract").append(...withMarks(fault.abstract));
  part(".excerpt").append(...excerpt(fault));
  Object.assign(part(".badge"), { textContent: ACCESS.get(fault.access), className: `badge ${fault.access}` });
  Object.assign(part(".parts"), { textContent: `${fault.parts} faults`, hidden: !(fault.parts > 1) });
  part(".draft").hidden = !fault.draft;
  part(".passed").dataset.solved = fault.cases[0][1];
  part(".aside").append(counted(fault.lines, "line"), fault.difficulty ? ` · ${Math.round(100 * fault.rate)}% of tries repaired it` : "");
  for (const [variant, id] of cases) {
    const link = element("a", { textContent: `0${variant}`, href: pageOf(id), title: id });
    link.setAttribute("aria-label", `Variant ${variant}, ${id}`);
    part(".variants").append(link);
  }
  return card;
}

function drawMoreCards() {
  const cards = matches.slice(byId("results").children.length, shown).map(cardFor);
  for (const card of cards) byId("results").append(card);
  markSolved();
  byId("more").hidden = shown >= matches.length;
  return cards;
}

function draw() {
  const result = finder.find(state.q);
  const { key } = SORTS.get(state.sort);
  matches = filtered(result.matches).sort((one, other) => key(one.fault) - key(other.fault));
  stems = new Set(result.terms.filter((term) => term.isRequired).flatMap((term) => [...term.stems]));
  for (const name of FILTERS) drawFilter(name, result.matches);
  byId("count").textContent = matches.length
    ? `${counted(casesIn(matches), "case")} of ${counted(matches.length, "fault")}`
    : "No case matches.";
  byId("sort").value = state.sort;
  byId("chosen").textContent = [...FILTERS, "sort"].filter((name) => state[name]).length || "";
  byId("clear").hidden = !Object.values(state).some(Boolean);
  // On a phone, the introduction then makes way for the results.
  if (!byId("clear").hidden) document.body.classList.add("searching");
  byId("advice").replaceChildren(...advice(result));
  byId("results").replaceChildren();
  drawMoreCards();
}

// Events

function remember() {
  const address = new URL(location.href);
  address.search = new URLSearchParams(Object.entries({ ...state, shown: shown > PAGE && shown }).filter(([, value]) => value));
  history.replaceState(null, "", address);
}

function change(changes) {
  Object.assign(state, changes);
  shown = PAGE;
  draw();
  remember();
}

// For a button that goes away once it is pressed.
function restart(changes) {
  change(changes);
  byId("q").value = state.q;
  byId("q").focus();
}

function start() {
  const mechanisms = new Map(MECHANISMS.map((mechanism) => [mechanism.name, mechanism]));
  for (const fault of FAULTS) {
    const { name, title, contract } = mechanisms.get(fault.mechanism);
    const names = [fault.category, title, name, fault.fault].join(" ");
    Object.assign(fault, { contract, names, ownTitle: fault.title.replace(`${title}: `, "") });
    fault.size = fault.lines <= 20 ? "small" : fault.lines <= 80 ? "medium" : "large";
    if (typeof fault.rate === "number") fault.difficulty = fault.rate >= 0.7 ? "easy" : fault.rate >= 0.3 ? "medium" : "hard";
  }
  const hasRates = FAULTS.some(({ difficulty }) => difficulty);
  byId("difficulty").parentElement.hidden = !hasRates;
  for (const [value, { label, needsRates }] of SORTS) if (hasRates || !needsRates) byId("sort").append(new Option(label, value));
  if (!SORTS.has(state.sort)) state.sort = "";
  byId("filters").open = !matchMedia("(max-width: 40rem)").matches;
  finder = new Finder(FAULTS);
  labels = labelsOf(FAULTS, MECHANISMS);
  byId("search").addEventListener("input", ({ target }) => change({ [target.name]: target.value }));
  byId("search").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => restart(emptied(Object.keys(state))));
  byId("more").addEventListener("click", () => {
    shown += PAGE;
    drawMoreCards()[0].querySelector("a").focus();
    remember();
  });
  byId("q").value = state.q;
  byId("search").hidden = false;
  draw();
}

byId("loading").hidden = true;
if (window.FAULTS && window.MECHANISMS && window.WORD_FORMS && typeof Finder === "function" && typeof markSolved === "function") start();
else byId("failure").hidden = false;
