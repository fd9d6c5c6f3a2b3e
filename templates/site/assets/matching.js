// Which faults a query finds, and how well. Each text is kept as its words' stems with spaces around them, so a word,
// a phrase and the start of a word are all one kind of pattern.
"use strict";

// Scripts that are written without spaces are searched letter by letter.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const SPACED = `[^\\P{L}${UNSPACED}]|[\\p{M}\\p{N}]`;
const WORD = new RegExp(`(?:${SPACED})+(?:['’ʼ](?:${SPACED})+)*|[${UNSPACED}]`, "gu");
const PHRASE_OR_WORD = /["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/g;
const WEIGHTS = { ownTitle: 4, abstract: 2, cause: 2, names: 1.5, contract: 0.7 };
const PART_WEIGHT = 0.1;
const SLICE = 250;
const FILLERS = new Set(
  "a about an and bug bugs case cases error errors are as at be by do does for from how i in is it its of on or that the this to was what when where which why with".split(" "),
);
const ENDINGS = /^(e?s|e?d|ings?|e|y|ie[sd]|ly|ers?|(at)?ions?|ments?|ness|able|al)$/;
// The archive's words were stemmed when the site was built. Each row is a stem, and then its forms.
const STEMS = new Map(window.WORD_FORMS.flatMap((row) => row.map((form) => [form, row[0]])));

const wordsIn = (text) => text.match(WORD) ?? [];
const folded = (word) => word.normalize("NFKD").toLowerCase().replace(/['’ʼ]s$|['’ʼ\u0300-\u036f]/g, "");
const stemOf = (word) => STEMS.get(folded(word)) ?? folded(word);
const escaped = (text) => text.replace(/[^\p{L}\p{M}\p{N} ]/gu, (sign) => `[\\u{${sign.codePointAt(0).toString(16)}}]`);

function remembered(compute, known = new Map()) {
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const vocabulary = new Map();
const knownStem = remembered(stemOf, vocabulary);
const stemmed = remembered((text = "") => ` ${wordsIn(text).map(knownStem).join(" ")} `);

// Stem the texts a few at a time while the visitor reads, so that a large archive's first search is quick too.
function prepare(faults, start = 0) {
  for (const fault of faults.slice(start, start + SLICE)) for (const name in WEIGHTS) stemmed(fault[name]);
  if (start + SLICE < faults.length) setTimeout(prepare, 0, faults, start + SLICE);
}

class TextIndex {
  constructor(faults) {
    this.size = faults.length;
    this.fields = Object.entries(WEIGHTS).map(([name, weight]) => {
      const texts = faults.map((fault) => stemmed(fault[name]));
      return { name, weight, texts, meanLength: texts.reduce((sum, text) => sum + text.length, 0) / texts.length };
    });
    this.stems = new Set(vocabulary.values());
  }

  // Each quoted phrase and each other run of letters is a term. Words like "the" only count towards the order.
  terms(query) {
    const terms = [...query.replace(/["“]?\boff[ -]by[ -](one|1)\b["”]?/gi, '"off by one"').matchAll(PHRASE_OR_WORD)]
      .map(([typed, phrase]) => ({ typed, words: wordsIn(phrase ?? typed), isQuoted: phrase !== undefined }))
      .filter(({ words }) => words.length);
    const isFiller = ({ words, isQuoted }) =>
      !isQuoted && words.length === 1 && FILLERS.has(folded(words[0]));
    const hasOthers = !terms.every(isFiller);
    return terms.map((term) => ({ ...term, ...this.search(term.words, term.isQuoted), isRequired: !(hasOthers && isFiller(term)) }));
  }

  // A form that no text has, such as "caching" beside "cached", is tried without its ending.
  stemOfTyped(typed) {
    const word = folded(typed);
    const guesses = [word];
    for (let cut = word.length; cut >= 3; cut--) {
      if (cut < word.length && !ENDINGS.test(word.slice(cut))) continue;
      const base = word.slice(0, cut);
      guesses.push(base, `${base}e`, `${base}y`, `${base}i`, base.replace(/(.)\1$/, "$1"));
    }
    return guesses.map(stemOf).find((stem) => this.stems.has(stem)) ?? word;
  }

  // A last word also stands for those that start with it or, failing all else, have it inside. They count for less.
  search(words, isQuoted) {
    const stems = words.map((word) => this.stemOfTyped(word));
    if (stems.join(" ") === "off by one") return { stems: new Set(["off", "one"]), scores: this.offByOne() };
    const typed = folded(words.at(-1));
    const last = stems.pop();
    const isKnown = this.stems.has(last);
    const stemsWith = (test) => [...vocabulary].filter(([word]) => folded(word)[test](typed)).map(([, stem]) => stem);
    const isExact = /^\d+$/.test(typed) || (isKnown && (isQuoted || typed.length < 3 || FILLERS.has(typed)));
    let longer = isExact ? [] : stemsWith("startsWith");
    if (!isExact && !isKnown && !longer.length && typed.length >= 3) longer = stemsWith("includes");
    const scoresOf = (endings) =>
      this.scores(new RegExp(` ${stems.map((stem) => `${escaped(stem)} `).join("")}(?:${endings.map(escaped).join("|")})(?= )`, "gu"));
    const others = [...new Set(longer)].filter((stem) => stem !== last);
    const [whole, partial] = [scoresOf([last]), others.length ? scoresOf(others) : []];
    return { stems: new Set([...stems, last, ...others]), scores: whole.map((score, at) => score || PART_WEIGHT * (partial[at] ?? 0)) };
  }

  // Few faults are described by that name. In a contract, such words state a rule.
  offByOne() {
    const ways = ["too", "short", "late", "early", "more", "less", "fewer", "extra"].map(stemOf).join("|");
    return this.scores(new RegExp(` (?:off by (?:one|1)|one (?:\\S+ )?(?:${ways}))(?= )`, "gu"), "contract");
  }

  // BM25, summed over the fields. A fault without the pattern scores 0.
  scores(pattern, skippedField) {
    const scores = new Float64Array(this.size);
    for (const { weight, texts, meanLength } of this.fields.filter(({ name }) => name !== skippedField)) {
      texts.forEach((text, at) => {
        const count = text.match(pattern)?.length;
        if (count) scores[at] += (weight * count) / (count + 0.3 + (0.9 * text.length) / meanLength);
      });
    }
    const holders = scores.filter(Boolean).length;
    const rarity = Math.log(1 + (this.size - holders + 0.5) / (holders + 0.5));
    return scores.map((score) => score * rarity);
  }

  // The positions of the faults that have every required term, best first. Words side by side count twice.
  ranked(terms) {
    const required = terms.filter((term) => term.isRequired);
    const counted = terms.length > 1 ? [...terms, this.search(terms.flatMap((term) => term.words), true)] : terms;
    const total = (at) => counted.reduce((sum, { scores }) => sum + scores[at], 0);
    return [...Array(this.size).keys()]
      .filter((at) => required.every(({ scores }) => scores[at]))
      .map((at) => [at, total(at)])
      .sort(([, one], [, other]) => other - one)
      .map(([at]) => at);
  }
}

class Finder {
  constructor(faults) {
    this.faults = faults;
    setTimeout(prepare, 0, faults);
    const prefixes = new Set(faults.flatMap(({ cases }) => cases.map(([, id]) => id.split("-")[0])));
    this.idPattern = new RegExp(`(?<!\\S)["“]?(?:case *(?:no\\.? *)?#?|#|(?:case +)?#?(${[...prefixes].join("|")})[\\p{Pd}_ #]*)(\\d+|(?<=[-#]))["”.,]?(?!\\S)`, "giu");
  }

  get text() {
    return (this.index ??= new TextIndex(this.faults));
  }

  // `matches` lists { fault, cases }. A number alone is an id if a case has it, and otherwise a word.
  find(typed) {
    const query = typed.replace(/· case \d+/, ""); // the end of a pasted title is its variant
    if (/^\s*\d+\s*$/.test(query)) {
      const asId = this.find(`#${query.trim()}`);
      if (asId.matches.length) return { ...asId, isBareNumber: true };
    }
    const ids = [...query.matchAll(this.idPattern)].map(([typed, prefix, number]) => ({ typed, prefix, number }));
    const words = query.replace(this.idPattern, " ").trim();
    const terms = words ? this.text.terms(words) : [];
    const hasOnlySigns = Boolean(words) && !terms.length && !ids.length;
    const faults = terms.length ? this.text.ranked(terms).map((at) => this.faults[at]) : hasOnlySigns ? [] : this.faults;
    const matches = faults
      .map((fault) => ({ fault, cases: ids.length ? fault.cases.filter(([, id]) => isAmong(id, ids)) : fault.cases }))
      .filter(({ cases }) => cases.length);
    return { ids, terms, matches };
  }
}

// An id whose number is not typed yet fits every case.
function isAmong(id, asked) {
  const [ownPrefix, ownNumber] = id.toLowerCase().split("-");
  return asked.some(
    ({ prefix = ownPrefix, number }) => prefix.toLowerCase() === ownPrefix && (!number || +number === +ownNumber),
  );
}
