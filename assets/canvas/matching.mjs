// Which commands answer what was typed into the search box.

/** @typedef {import("./search.mjs").Command} Command */

const FILLERS = new Set(
  `a an the of to in on by for and or is are be do does i my me how what which who should can with show find nx
  it if their there this that has have whether want would`.split(/\s+/),
);
const LEAST_SHARE = 1 / 3; // of the typed words' weight, that a command must have
const NEAR_THE_BEST = 0.6;
const ELSEWHERE = 0.6; // what a word counts for in a command's place, or among the other words for that place
const OF_A_DEMONSTRATION = 0.7; // those are seldom meant, since they aren't about the user's graph
const STEM = 6; // letters, so that "vaccination" finds "vaccinated"

/** @param {string} text */
export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** NetworkX joins words by underscores, and Gephi spells the American way. @param {string} text */
const wordsOf = (text) =>
  folded(text)
    .replace(/(colo|neighbo)r/g, "$1ur")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** @param {string[]} words @param {string} typed */
const hasWord = (words, typed) => words.some((word) => word.startsWith(typed.slice(0, STEM)));

/**
 * A rare word counts for more than one that many commands have.
 * @param {Command[]} commands @param {string} typed @returns {Command[]} the best first
 */
export function matching(commands, typed) {
  if (typed.length < 2) return [];
  const telling = wordsOf(typed).filter((word) => !FILLERS.has(word));
  const wanted = [...new Set(telling.length ? telling : wordsOf(typed))];
  const has = commands.map(({ text }) => wanted.map((word) => hasWord(wordsOf(text), word)));
  const weights = wanted.map((_, at) => 1 / Math.log(8 + has.filter((flags) => flags[at]).length));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  /** @type {Map<string, boolean[]>} */
  const inPlace = new Map();
  commands.forEach(({ where }, number) => {
    const known = inPlace.get(where) ?? wanted.map((word) => hasWord(wordsOf(where), word));
    const isPlace = !["picture", "command", "open"].includes(where);
    inPlace.set(where, isPlace ? known.map((flag, at) => flag || has[number][at]) : known);
  });
  const scored = commands.map((command, number) => {
    const counts = has[number].map((flag, at) => (flag ? 1 : ELSEWHERE * Number(inPlace.get(command.where)[at])));
    const share = counts.reduce((sum, count, at) => sum + count * weights[at], 0) / total;
    const bonus = folded(command.text).startsWith(typed) ? 1.1 : 1;
    const score = has[number].includes(true) && share >= LEAST_SHARE ? share * bonus : 0;
    return { command, score: score * (command.isDemonstration ? OF_A_DEMONSTRATION : 1) };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return scored
    .filter(({ score }) => score > 0 && score >= NEAR_THE_BEST * best)
    .sort((one, other) => other.score - one.score)
    .map(({ command }) => command);
}
