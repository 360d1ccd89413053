// Mutation testing of a library's central files, which `libraries/LIBRARY.json` names along with their harmless mutants.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { digest, listMutants } from './mutants.js';
import { runPass } from './pass.js';
import { printReport, tally } from './report.js';
import { isCaught, readVerdicts } from './verdicts.js';

const TARGET = 0.85;
const QUICK = { cases: 10, budgetMs: 1200 };
const USAGE = `Usage: npm run mutate -- LIBRARY [FILE...] [--quick] [--fresh]
  --quick  Stop after the first pass, which has few cases and no slow tests. The scores are then lower bounds.
  --fresh  Forget earlier verdicts. Otherwise a mutant stays caught until its file changes.`;

/**
 * @param {string} problem
 * @returns {never}
 */
function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options: { quick: { type: 'boolean' }, fresh: { type: 'boolean' } }, allowPositionals: true });
  } catch (error) {
    return refuse(/** @type {Error} */ (error).message);
  }
}

/** @param {string} folder */
function digestFolder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return digest(paths.map((path) => readFileSync(path, 'utf8')).join());
}

const { values: flags, positionals } = readArguments();
const [library, ...chosen] = positionals;
const libraries = readdirSync('mutation/libraries').map((name) => basename(name, '.json'));
if (!libraries.includes(library)) refuse(`LIBRARY must be one of ${libraries.join(', ')}.`);

/** @type {{ isolate?: boolean, files: Record<string, Record<string, string>> }} */
const { isolate = false, files } = JSON.parse(readFileSync(`mutation/libraries/${library}.json`, 'utf8'));
if (chosen.some((file) => !(file in files))) refuse(`FILE must be among ${Object.keys(files).join(', ')}.`);
process.env.MUTATION_ISOLATE = String(isolate);

/** @type {import('./report.js').Row[]} */
const rows = [];
const gone = [];
for (const file of chosen.length > 0 ? new Set(chosen) : Object.keys(files)) {
  const mutants = await listMutants(library, file);
  rows.push(...mutants.map((mutant) => ({ ...mutant, harmless: files[file][mutant.name] })));
  const missing = Object.keys(files[file]).filter((name) => !mutants.some((mutant) => mutant.name === name));
  gone.push(...missing.map((name) => `  ${file}  ${name}`));
}

mkdirSync('out/mutation', { recursive: true });
const verdictsPath = resolve(`out/mutation/${library}.jsonl`);
if (flags.fresh) rmSync(verdictsPath, { force: true });
const tests = digestFolder(`packages/${library}/test`);

function updateVerdicts() {
  const latest = new Map(readVerdicts(verdictsPath).map((verdict) => [verdict.key, verdict]));
  for (const row of rows) row.verdict = latest.get(row.key);
}

/**
 * @param {string} name
 * @param {Partial<typeof QUICK>} limits
 * @param {(row: import('./report.js').Row) => boolean} isDue
 */
async function pass(name, limits, isDue) {
  const mutants = rows.filter((row) => !row.wording && !isCaught(row.verdict) && isDue(row));
  if (mutants.length === 0) return;
  console.error(`The ${name} pass tries ${mutants.length} mutants, and writes each verdict to ${verdictsPath}…`);
  await runPass({ library, mutants, trial: `${name} ${tests}`, verdictsPath, ...limits });
  updateVerdicts();
}

updateVerdicts();
await pass('quick', QUICK, ({ verdict, harmless }) =>
  verdict ? !verdict.trial.endsWith(tests) && !(harmless && flags.quick) : true,
);
if (!flags.quick) await pass('full', {}, ({ verdict, harmless }) => !harmless && verdict?.trial !== `full ${tests}`);

printReport(library, rows);
if (gone.length > 0) console.log(`\nListed as harmless, but no longer there:\n${gone.join('\n')}`);
if (tally(rows).adjusted < TARGET) {
  console.log(`\nThe adjusted score is under ${100 * TARGET}%.`);
  process.exitCode = 1;
}
