// Given to `node --import`, it ends standard error with the process's peak memory in bytes.
import { peakBytes } from './peak-memory.js';

process.on('exit', () => console.error(peakBytes()));
