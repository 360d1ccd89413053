// Runs the theorem tests and prints the ledger. --write makes docs/theorems.md; --check compares with it.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { startVitest } from 'vitest/node';

interface Entry {
  readonly claim: string;
  readonly source: string;
  readonly cases: number;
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

const { values } = parseArgs({ options: { write: { type: 'boolean' }, check: { type: 'boolean' } } });
const vitest = await startVitest('test', ['test/theorems/'], { watch: false, reporters: ['dot'] });
const byPackage = new Map<string, Entry[]>();
for (const module of vitest.state.getTestModules().toSorted((a, b) => (a.moduleId < b.moduleId ? -1 : 1))) {
  const name = module.relativeModuleId.split('/')[1];
  for (const test of module.children.allTests('passed')) {
    const { theorem } = test.meta() as { theorem?: Entry };
    if (theorem) byPackage.set(name, [...(byPackage.get(name) ?? []), theorem]);
  }
}
await vitest.close();
// Vitest sets the exit code if a test failed, and a ledger without that claim would hide it.
if (process.exitCode || byPackage.size === 0) process.exit(1);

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
