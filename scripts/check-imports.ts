import { importProblems } from './import-rules.js';
import { manifestProblems } from './manifest-rules.js';

const problems = [...importProblems(process.cwd()), ...manifestProblems(process.cwd())];
console.log(problems.join('\n') || 'All imports point the right way, and the manifests agree.');
process.exitCode = Number(problems.length > 0);
