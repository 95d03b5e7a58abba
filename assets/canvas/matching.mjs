// Which commands answer what was typed into the search box.

/** @typedef {import("./search.mjs").Command} Command */

const FILLERS = new Set(
  "a an the of to in on by for and or is are be do i my me how what which who should can with show find nx".split(" "),
);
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
 * Those that have all the words that were typed, or else the most of them. A word counts for less in the place
 * of a command than in its text.
 * @param {Command[]} commands @param {string} typed @returns {Command[]} the best first
 */
export function matching(commands, typed) {
  if (typed.length < 2) return [];
  const telling = wordsOf(typed).filter((word) => !FILLERS.has(word));
  const wanted = telling.length ? telling : wordsOf(typed);
  const scored = commands.map((command) => {
    const [own, place] = [wordsOf(command.text), wordsOf(command.where)];
    const inText = wanted.filter((word) => hasWord(own, word)).length;
    const found = inText && wanted.filter((word) => hasWord(own, word) || hasWord(place, word)).length;
    return { command, found, rank: inText + Number(folded(command.text).startsWith(typed)) };
  });
  const most = Math.max(1, Math.ceil(wanted.length / 2), ...scored.map(({ found }) => found));
  return scored
    .filter(({ found }) => found === most)
    .sort((one, other) => other.rank - one.rank)
    .map(({ command }) => command);
}
