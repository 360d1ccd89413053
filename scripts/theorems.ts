// Runs the theorem tests and prints the ledger. --write makes docs/theorems.md; --check compares with it.
// --from REPORT takes the results from Vitest's JSON report of a whole run, in place of running them again.
import { readFileSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { startVitest } from 'vitest/node';

interface Entry {
  readonly claim: string;
  readonly source: string;
  readonly cases: number;
}

/** What is read of Vitest's JSON report. */
interface Report {
  readonly success: boolean;
  readonly testResults: { name: string; assertionResults: { meta: { theorem?: Entry } }[] }[];
}

const PAGE = 'docs/theorems.md';
const INTRODUCTION = `# Theorem ledger

Each claim is a property test on seeded random cases, against an oracle that shares no code with the implementation or
between two runs that must agree. A passing test is evidence, not proof.

\`npm run theorems\` runs them and prints this ledger, and \`npm run theorems -- --write\` makes this page.
\`FC_SEED=7 FC_RUNS=5000 npm run theorems\` tries other cases, and more of them.

The source is *paper* if the claim comes from a paper's abstract or its authors' code (we have not seen any paper's
full text), *related work* or *textbook* if it is known from elsewhere, and *derived* if it is ours.
`;

const { values } = parseArgs({
  options: { write: { type: 'boolean' }, check: { type: 'boolean' }, from: { type: 'string' } },
});
const report = values.from ?? 'out/theorem-tests.json';
if (values.from === undefined) {
  const vitest = await startVitest('test', ['test/theorems/'], {
    watch: false,
    reporters: ['dot', ['json', { outputFile: report }]],
  });
  await vitest.close();
}

const { success, testResults }: Report = JSON.parse(readFileSync(report, 'utf8'));
const byPackage = new Map<string, Entry[]>();
for (const file of testResults.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
  const name = relative('packages', file.name).split(sep)[0];
  for (const { theorem } of file.assertionResults.map(({ meta }) => meta)) {
    if (theorem) byPackage.set(name, [...(byPackage.get(name) ?? []), theorem]);
  }
}
// A ledger without a claim that failed would hide the failure.
if (process.exitCode || !success || byPackage.size === 0) process.exit(1);

let page = INTRODUCTION;
for (const [name, entries] of byPackage) {
  console.log(`\n${name}\n  cases  source        claim`);
  page += `\n## ${name}\n\n| Claim | Source | Cases |\n| --- | --- | ---: |\n`;
  for (const { claim, source, cases } of entries) {
    console.log(`${String(cases).padStart(7)}  ${source.padEnd(12)}  ${claim}`);
    page += `| ${claim.replaceAll('|', '\\|')} | ${source} | ${cases} |\n`;
  }
}
if (values.write) writeFileSync(PAGE, page);
if (values.check && readFileSync(PAGE, 'utf8') !== page) {
  console.error(`${PAGE} is out of date: run npm run theorems -- --write`);
  process.exitCode = 1;
}
