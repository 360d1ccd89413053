import { importProblems } from './import-rules.js';

const problems = importProblems(process.cwd());
console.log(problems.join('\n') || 'All imports point the right way.');
process.exitCode = Number(problems.length > 0);
