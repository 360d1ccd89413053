export { readFile, readText } from './node/read-file.js';
export { writeFile } from './node/write-file.js';
