// Which faults a query finds, and how well. Each text is kept as its words' stems with spaces around them, so a word,
// a phrase and the start of a word are all one kind of pattern.
"use strict";

// Scripts that are written without spaces are searched letter by letter.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const SPACED = `[^\\P{L}${UNSPACED}]|[\\p{M}\\p{N}]`;
const WORD = new RegExp(`(?:${SPACED})+(?:['’ʼ](?:${SPACED})+)*|[${UNSPACED}]`, "gu");
const PHRASE_OR_WORD = /["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/g;
const WEIGHTS = { ownTitle: 4, abstract: 2, cause: 2, names: 1.5, contract: 0.7 };
const SLICE = 250;
const FILLERS = new Set(
  "a about an and are as at be by do does for from how i in is it its of on or that the this to was what when where which why with".split(" "),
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
      return { weight, texts, meanLength: texts.reduce((sum, text) => sum + text.length, 0) / texts.length };
    });
    this.stems = new Set(vocabulary.values());
  }

  // Each quoted phrase and each other run of letters is a term. Words like "the" only count towards the order.
  terms(query) {
    const terms = [...query.matchAll(PHRASE_OR_WORD)]
      .map(([typed, phrase]) => ({ typed, words: wordsIn(phrase ?? typed), isQuoted: phrase !== undefined }))
      .filter(({ words }) => words.length);
    const isFiller = ({ words, isQuoted }) =>
      !isQuoted && words.length === 1 && FILLERS.has(folded(words[0]));
    const hasOthers = !terms.every(isFiller);
    return terms.map((term) => ({ ...term, ...this.search(term.words), isRequired: !(hasOthers && isFiller(term)) }));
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

  // A last word that no text has may be half typed, so it stands for the words that start with it.
  search(words) {
    const stems = words.map((word) => this.stemOfTyped(word));
    const start = folded(words.at(-1));
    const isWhole = this.stems.has(stems.at(-1)) || /^\d+$/.test(start);
    const longer = isWhole ? [] : [...vocabulary].filter(([word]) => folded(word).startsWith(start));
    const endings = new Set([stems.pop(), ...longer.map(([, stem]) => stem)]);
    const pattern = ` ${stems.map((stem) => `${escaped(stem)} `).join("")}(?:${[...endings].map(escaped).join("|")})(?= )`;
    return { stems: new Set([...stems, ...endings]), scores: this.scores(new RegExp(pattern, "gu")) };
  }

  // BM25, summed over the fields. A fault without the pattern scores 0.
  scores(pattern) {
    const scores = new Float64Array(this.size);
    for (const { weight, texts, meanLength } of this.fields) {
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
    const counted = terms.length > 1 ? [...terms, this.search(terms.flatMap((term) => term.words))] : terms;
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
    this.idPattern = new RegExp(`(?<!\\S)["“]?(?:#|#?(${[...prefixes].join("|")})[\\p{Pd}_ #]*)(\\d+|(?<=[-#]))["”.,]?(?!\\S)`, "giu");
  }

  get text() {
    return (this.index ??= new TextIndex(this.faults));
  }

  // `matches` lists { fault, cases }. A number alone is an id if a case has it, and otherwise a word.
  find(query) {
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
