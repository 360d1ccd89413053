// npm run bench -- SUITE [PART...] [--json]
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import type { Part, Result } from './result.js';

function refuse(message: string): never {
  console.error(`${message}\nUsage: npm run bench -- SUITE [PART...] [--json]`);
  process.exit(2);
}

function describe({ case: name, peer, ratio, target, met, detail }: Result): string {
  const verdict = target === null ? '' : `, target ${Number(target.toPrecision(3))}×: ${met ? 'met' : 'MISSED'}`;
  return `${name} against ${peer}: ${Number(ratio.toPrecision(4))}×${verdict}\n    ${detail}`;
}

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const [suite, ...chosen] = positionals;
const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => basename(file, '.js'));
if (!suites.includes(suite)) refuse(`The suites are ${suites.join(', ')}.`);

const parts: Record<string, Part> = (await import(`./suites/${suite}.js`)).default;
const names = Object.keys(parts);
if (chosen.some((name) => !names.includes(name))) refuse(`The parts of ${suite} are ${names.join(', ')}.`);

const results: Result[] = [];
for (const name of chosen.length > 0 ? chosen : names) {
  for await (const result of parts[name]()) {
    results.push(result);
    (values.json ? console.error : console.log)(describe(result));
  }
}
if (values.json) console.log(JSON.stringify(results, null, 2));
