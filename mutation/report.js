import { isCaught } from './verdicts.js';

/**
 * A mutant with its latest verdict, and the reason why it cannot change a result if one is listed.
 * @typedef {import('./mutants.js').Mutant & { verdict?: import('./verdicts.js').Verdict, harmless?: string }} Row
 */

/** @param {Row[]} rows */
export function tally(rows) {
  const mutants = rows.filter(({ wording }) => !wording);
  // One that only costs time may well time out, which is no credit to the tests.
  const counted = mutants.filter(({ harmless, verdict }) => !harmless || verdict?.status === 'killed');
  /** @param {string} status */
  const count = (status) => counted.filter(({ verdict }) => verdict?.status === status).length;
  const caught = count('killed') + count('timed out');
  return {
    mutants: mutants.length,
    killed: count('killed'),
    'timed out': count('timed out'),
    survived: count('survived'),
    uncovered: count('uncovered'),
    harmless: mutants.length - counted.length,
    raw: caught / (mutants.length || 1),
    adjusted: counted.length > 0 ? caught / counted.length : 1,
  };
}

/**
 * @param {string} title
 * @param {Row[]} rows
 */
function printList(title, rows) {
  if (rows.length === 0) return;
  console.log(`\n${title}:`);
  for (const { file, location, name, verdict } of rows) {
    const note = verdict?.status === 'uncovered' ? 'uncovered' : (verdict?.test ?? verdict?.reason);
    console.log(`  ${file}:${location.start.line + 1}  ${name}${note ? `  (${note})` : ''}`);
  }
}

/**
 * @param {string} library
 * @param {Row[]} rows
 */
export function printReport(library, rows) {
  const unlisted = rows.filter(({ wording, harmless }) => !wording && !harmless);
  printList(
    'Timed out. List any that would end with the right result',
    unlisted.filter(({ verdict }) => verdict?.status === 'timed out'),
  );
  printList(
    'Not caught',
    unlisted.filter(({ verdict }) => !isCaught(verdict)),
  );
  printList(
    'Listed as harmless, but killed',
    rows.filter(({ harmless, verdict }) => harmless && verdict?.status === 'killed'),
  );

  const files = [...new Set(rows.map(({ file }) => file))];
  const width = Math.max(library.length, ...files.map((file) => file.length));
  /** @type {(label: string, cells: unknown[]) => void} */
  const printRow = (label, cells) =>
    console.log(label.padEnd(width) + cells.map((cell) => String(cell).padStart(11)).join(''));
  /** @type {(label: string, part: Row[]) => void} */
  const printTally = (label, part) => {
    const { raw, adjusted, ...counts } = tally(part);
    printRow(label, [...Object.values(counts), ...[raw, adjusted].map((share) => `${(100 * share).toFixed(1)}%`)]);
  };
  console.log();
  printRow('', Object.keys(tally(rows)));
  for (const file of files) {
    printTally(
      file,
      rows.filter((row) => row.file === file),
    );
  }
  printTally(library, rows);
  console.log(`\nLeft out: ${rows.filter(({ wording }) => wording).length} that only reword an error or a warning.`);
}
