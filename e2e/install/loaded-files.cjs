// node loaded-files.cjs MODULE...: imports the modules, and prints as JSON each file that the engine compiled.
// The debugger hears of all of them, whether they came by `import`, `import()` or `require`.
const { Session } = require('node:inspector');
const { fileURLToPath } = require('node:url');

const files = [];
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params: { url } }) => {
  if (url.startsWith('file:')) files.push(fileURLToPath(url));
});
session.post('Debugger.enable');

for (const specifier of process.argv.slice(2)) import(specifier);
// By now even an import that nothing awaits has finished.
process.once('beforeExit', () => console.log(JSON.stringify(files.filter((file) => file !== __filename))));
