// The index's search. It scans one row a fault, and draws only a page of the matches.
"use strict";

const PAGE = 48;
const FILTERS = ["category", "mechanism", "access"];
const ACCESS = { open: "Open repair", members: "Members’ repair" };

const form = document.getElementById("search");
const results = document.getElementById("results");
const more = document.getElementById("more");
const clear = document.getElementById("clear");
const card = document.getElementById("result").content.firstElementChild;

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const pageOf = (id) => `cases/${id}.html`;

const faults = window.FAULTS.map((fault) => ({
  ...fault,
  words: folded([fault.title, fault.abstract, fault.category, fault.mechanism, fault.fault].join(" ")),
}));
let matches = [];

// A word that is not in a fault's text may be in the ids of some of its cases.
function matchingCases(fault, words) {
  const others = words.filter((word) => !fault.words.includes(word));
  return fault.cases.filter(([, id]) => others.every((word) => id.toLowerCase().includes(word)));
}

function cardFor({ fault, cases }) {
  const item = card.cloneNode(true);
  const firstId = cases[0][1];
  item.querySelector(".eyebrow").textContent = `${firstId} · ${fault.category}`;
  Object.assign(item.querySelector("h2 a"), { textContent: fault.title, href: pageOf(firstId) });
  item.querySelector(".abstract").textContent = fault.abstract;
  Object.assign(item.querySelector(".badge"), { textContent: ACCESS[fault.access], className: `badge ${fault.access}` });
  item.querySelector(".draft").hidden = !fault.draft;
  for (const [variant, id] of cases) {
    const link = Object.assign(document.createElement("a"), { textContent: `0${variant}`, href: pageOf(id), title: id });
    link.setAttribute("aria-label", `Variant ${variant}, ${id}`);
    item.querySelector(".variants").append(link);
  }
  return item;
}

function showNextPage() {
  const shown = results.children.length;
  const cards = matches.slice(shown, shown + PAGE).map(cardFor);
  results.append(...cards);
  more.hidden = results.children.length >= matches.length;
  return cards;
}

function choices() {
  return ["q", ...FILTERS].map((name) => [name, form.elements[name].value]).filter(([, value]) => value);
}

function search() {
  const words = folded(form.elements.q.value).split(/\s+/).filter(Boolean);
  const filters = choices().filter(([name]) => name !== "q");
  matches = faults
    .filter((fault) => filters.every(([name, value]) => fault[name] === value))
    .map((fault) => ({ fault, cases: matchingCases(fault, words) }))
    .filter(({ cases }) => cases.length);
  const total = matches.reduce((sum, { cases }) => sum + cases.length, 0);
  document.getElementById("count").textContent = total
    ? `${counted(total, "case")} of ${counted(matches.length, "fault")}`
    : "No case matches.";
  clear.hidden = !choices().length;
  results.replaceChildren();
  showNextPage();
}

// The address holds the search, so that it can be shared and Back returns to it.
function searchAndRemember() {
  search();
  const address = new URL(location.href);
  address.search = new URLSearchParams(choices());
  history.replaceState(null, "", address);
}

form.addEventListener("input", searchAndRemember);
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showNextPage()[0].querySelector("a").focus());
clear.addEventListener("click", () => {
  form.reset();
  searchAndRemember();
  form.elements.q.focus();
});

const asked = new URLSearchParams(location.search);
for (const name of ["q", ...FILTERS]) {
  const field = form.elements[name];
  field.value = asked.get(name) ?? "";
  if (field.selectedIndex < 0) field.value = "";
}
form.hidden = false;
search();
