// Run the editor's code on a fault's checks. judging.py decides; this starts it, stops it and shows what it says.
"use strict";

const SECONDS_FOR_A_CHECK = 10;
// On a phone, importing numpy alone can take longer than a check may.
const SECONDS_TO_LOAD = 60;
const GROUPS = { own: "This variant’s checks", others: "The other variants’ checks", hidden: "Hidden checks" };
const CHECK_TAGS = new Set(["TR", "TH", "TD", "DIV", "P", "UL", "LI", "SPAN", "MARK", "I", "B", "BR", "CODE"]);

const byId = (id) => document.getElementById(id);
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

const settings = byId("solver").dataset;
const files = {
  pyodide: new URL(settings.pyodide, SITE).href,
  judge: new URL("assets/judge.zip", SITE).href,
  exercise: new URL(settings.exercise, SITE).href,
  bundle: settings.bundle && new URL(settings.bundle, SITE).href,
  packages: settings.packages.split(" ").filter(Boolean),
};
const editor = new Editor(byId("code"), byId("line-numbers"));
let spare, running, isCalibrated, beforeReset;

// It starts to load at once, and does one job.
class Python {
  constructor() {
    this.ended = new Promise((resolve) => (this.resolve = resolve));
    this.worker = new Worker(new URL("assets/worker.js", SITE), { type: "module" });
    this.worker.onerror = ({ message }) => this.end({ verdict: "unavailable", reason: message ?? "the worker did not load" });
    this.worker.onmessage = ({ data }) => this.hear(JSON.parse(data));
    this.worker.postMessage({ files });
  }

  do(name, args = [], listener = () => {}) {
    this.listener = listener;
    this.worker.postMessage({ job: { name, args } });
    return this.ended;
  }

  hear(event) {
    if (event.kind === "end") return this.end(event);
    if (event.kind === "begin") {
      this.hasBegun = true;
      clearTimeout(this.timer);
      const seconds = event.call === "" ? SECONDS_TO_LOAD : SECONDS_FOR_A_CHECK;
      this.timer = setTimeout(() => this.end({ verdict: "slow", seconds }), 1000 * seconds);
    }
    this.listener(event);
  }

  end(event) {
    clearTimeout(this.timer);
    this.worker.onmessage = null;
    this.worker.terminate();
    this.resolve(event);
  }
}

// The case's code shares a process with what wrote this row, so only a check's own markup is let through.
function rowFrom(html) {
  const template = element("template", { innerHTML: html });
  for (const each of template.content.querySelectorAll("*")) {
    if (!CHECK_TAGS.has(each.tagName)) each.remove();
    for (const name of each.getAttributeNames()) if (!["class", "scope", "style"].includes(name)) each.removeAttribute(name);
  }
  return template.content.firstElementChild;
}

function errorNote({ text, line }) {
  const link = element("button", { type: "button", className: "link", onclick: () => editor.selectLine(line) }, `Line ${line}`);
  return element("p", { className: "error" }, ...(line ? [link] : []), text);
}

class Results {
  constructor() {
    Object.assign(this, { call: "", printed: "", passed: 0, total: 0, sections: {} });
    byId("outcomes").replaceChildren();
  }

  section(group) {
    if (!this.sections[group]) {
      const [heading, rows] = [element("h3", {}, GROUPS[group]), element("tbody")];
      const box = element("div", {}, heading, element("div", { className: "card flush" }, element("table", { className: "checks" }, rows)));
      byId("outcomes").append(box);
      this.sections[group] = { box, heading, rows };
    }
    return this.sections[group];
  }

  takePrinted() {
    const text = this.printed;
    this.printed = "";
    return text ? [element("pre", { className: "printed" }, text)] : [];
  }

  hear(event) {
    if (event.kind === "begin") {
      const printed = this.takePrinted();
      if (this.call === "") byId("outcomes").append(...printed);
      this.call = event.call;
    } else if (event.kind === "printed") {
      this.printed += event.text;
    } else if (event.kind === "check") {
      const row = rowFrom(event.html);
      row.lastChild.append(...event.errors.map(errorNote), ...this.takePrinted());
      const { box, rows } = this.section(event.group);
      // The first failure stands right under the verdict.
      if (row.matches(".failed") && !byId("outcomes").querySelector(".failed")) byId("outcomes").prepend(box);
      rows.insertBefore(row, row.matches(".failed") ? rows.querySelector("tr.passed") : null);
    } else {
      this.section(event.group).heading.append(element("small", {}, ` ${event.passed} of ${event.total} pass`));
      this.passed += event.passed;
      this.total += event.total;
    }
  }
}

function say(kind, headline, ...details) {
  byId("verdict").className = `verdict ${kind}`;
  byId("verdict").replaceChildren(element("p", {}, element("b", {}, headline)), ...details.map((each) => (each.tagName ? each : element("p", {}, each))));
}

function cannotRun(reason) {
  say("unable", "This case can’t be run on this page.", reason, "The bundle, below, runs on your own computer.");
  byId("offline").open = true;
}

function conclude({ verdict, errors, seconds, reason }, results) {
  const { passed, total, call, sections } = results;
  const place = call ? [element("pre", { className: "call" }, call)] : ["It was still loading the program."];
  if (verdict === "passed") {
    keep("solved", settings.fault, "yes");
    markSolved();
    const proof = files.bundle
      ? "That includes all five variants and the hidden checks, which are made to catch half fixes. It is strong evidence, but no proof for every input, and speed was not judged."
      : "Your code gets every check of the five variants right. That doesn’t prove it right for every input: the hidden checks are in the member edition, and were not run. Read it against the contract once more.";
    say("passed", `Solved: all ${total.toLocaleString("en")} checks pass.`, proof);
  } else if (verdict === "failed") {
    const isHalf = !sections.own.rows.querySelector(".failed");
    const advice = isHalf ? ["This variant’s checks pass, so this is half a fix. The first failures are below."] : [];
    say("failed", `Not yet: ${total - passed} of ${total.toLocaleString("en")} checks ${total - passed === 1 ? "fails" : "fail"}.`, ...advice);
  } else if (verdict === "error") {
    say("failed", "The program doesn’t load.", ...errors.map(errorNote), ...results.takePrinted());
  } else if (verdict === "undecided") {
    say("unable", "No verdict.", "The case’s own judge, accept, failed on one of your results. That is the case’s mistake.");
  } else {
    const reasons = { slow: `Stopped: no result after ${seconds} seconds. Does a loop never end?`, stopped: "Stopped." };
    const crash = /call stack|recursion/i.test(reason) ? "Stopped: the calls nest too deeply for a browser. Does a recursion never end?" : "Python crashed, perhaps for lack of memory.";
    say("unable", reasons[verdict] ?? crash, ...(call === undefined ? [] : place), ...results.takePrinted());
  }
}

// Why this browser's Python can give no verdict on the case, if so.
function obstacle({ verdict, reason = "its own programs take too long" }) {
  if (verdict === "unavailable") return `Python could not be loaded: ${reason}`;
  if (verdict === "lacking") return `It needs ${reason}, which the browser’s Python lacks.`;
  const needs = files.packages.length ? `It needs ${files.packages.join(", ")}. ` : "";
  return `${needs}The browser’s Python doesn’t reproduce it, so a verdict might be wrong: ${reason}.`;
}

async function run() {
  const code = editor.text;
  const results = Object.assign(new Results(), { call: undefined });
  const python = spare ?? new Python();
  spare = null;
  running = [python];
  if (!isCalibrated) {
    say("busy", "Loading Python…", "The first run fetches about 13 MB.");
    running.push(new Python());
    const calibration = await running[1].do("calibrate");
    isCalibrated = calibration.verdict === "fit";
    if (!isCalibrated) {
      python.end();
      return calibration.verdict === "stopped" ? say("unable", "Stopped.") : cannotRun(obstacle(calibration));
    }
  }
  say("busy", "Running…");
  const ending = await python.do("run", [code, Number(settings.variant)], (event) => results.hear(event));
  if (ending.verdict === "unavailable" && !python.hasBegun) cannotRun(obstacle(ending));
  else conclude(ending, results);
}

async function onRun() {
  if (running) return;
  byId("stop").disabled = false;
  byId("run").ariaDisabled = "true";
  try {
    await run();
  } catch (error) {
    running?.forEach((python) => python.end());
    cannotRun(error.message);
  }
  running = null;
  if (document.activeElement === byId("stop")) byId("run").focus();
  byId("stop").disabled = true;
  byId("run").ariaDisabled = null;
  byId("verdict").scrollIntoView({ block: "nearest" });
}

function onEdit() {
  byId("unsaved").hidden = keep("work", settings.fault, editor.text);
  byId("reset").textContent = "Reset";
  beforeReset = null;
  if (!running) byId("verdict").classList.add("stale");
  // The next run's Python loads while the learner types.
  if (isCalibrated) spare ??= new Python();
}

// Pressed again, it brings the work back.
function onReset() {
  const work = beforeReset ? null : editor.text;
  editor.text = beforeReset || brokenProgram();
  onEdit();
  beforeReset = work;
  if (work) byId("reset").textContent = "Undo reset";
}

if (location.protocol === "file:") {
  cannotRun("A page opened from disk may not start Python. Serve the site’s folder, as with python3 -m http.server.");
} else if (!window.WebAssembly || !window.Worker) {
  cannotRun("This browser has no WebAssembly.");
} else {
  byId("solver").hidden = false;
  byId("offline").open = false;
  editor.text = recalled("work", settings.fault) || brokenProgram();
  byId("code").addEventListener("input", onEdit);
  byId("code").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onRun();
  });
  byId("run").addEventListener("click", onRun);
  byId("stop").addEventListener("click", () => running.forEach((python) => python.end({ verdict: "stopped" })));
  byId("reset").addEventListener("click", onReset);
  byId("indent").addEventListener("click", () => editor.shift(1));
  byId("dedent").addEventListener("click", () => editor.shift(-1));
}
