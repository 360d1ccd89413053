// Compiles each package's AssemblyScript kernels into a committed module. With --check, only compares.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import asc from 'assemblyscript/asc';
import { packageNames } from '../workspace.js';

const FLAGS = '-O3 --runtime stub --noAssert --enable simd --importMemory --use abort='.split(' ');

async function compile(source: string): Promise<Uint8Array> {
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main([source, '--outFile', 'kernels.wasm', ...FLAGS], {
    writeFile(_name, contents) {
      if (typeof contents !== 'string') binary = contents;
    },
  });
  if (error || !binary) throw new Error(`${source} does not compile:\n${stderr}`);
  return binary;
}

function toModule(entry: string, binary: Uint8Array): string {
  return [
    `// Generated from assembly/${entry} by \`npm run wasm\`.`,
    'export const WASM_BASE64: string =',
    `  '${Buffer.from(binary).toString('base64')}';\n`,
  ].join('\n');
}

const MODULES = [...packageNames().map((name) => [name, 'index.ts', 'wasm']), ['core', 'eigen/index.ts', 'eigen-wasm']];

for (const [name, entry, output] of MODULES) {
  const source = `packages/${name}/assembly/${entry}`;
  if (!existsSync(source)) continue;
  const target = `packages/${name}/src/kernels/${output}.generated.ts`;
  const text = toModule(entry, await compile(source));
  if (existsSync(target) && readFileSync(target, 'utf8') === text) {
    console.log(`${target} matches its source`);
  } else if (process.argv.includes('--check')) {
    console.error(`${target} does not match its source: run npm run wasm`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    console.log(`wrote ${target}`);
  }
}
