// Solves one large game in a process of its own, whose peak memory then includes Node and the input.

import { solveNash } from '@theoremkit/nash-inference';
import { peakBytes } from '../peak-memory.js';
import { gameOf } from './games.js';

const matrix = gameOf('near-transitive', Number(process.argv[2]), 0);
const start = performance.now();
const { gap } = solveNash(matrix);
console.log(JSON.stringify({ gap, ms: performance.now() - start, megabytes: peakBytes() / 1e6 }));
