#!/usr/bin/env node
const { main } = await import('../dist/cli.js').catch((error) => {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  console.error('theoremkit is not built yet. Run `npm install` in its folder, or use `npm start -- ARGS`.');
  process.exit(2);
});

process.exitCode = await main(process.argv.slice(2));
