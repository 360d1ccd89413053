import { plural } from '@theoremkit/core/internal/text';
import type { SteeringResult } from '@theoremkit/report';
import { countWord, type Generation } from '@theoremkit/sia-steering';
import type { RewardFlags } from '../flags/reward-flags.js';

/** The library's advice, and the same for someone at the command line. */
const ADVICE: readonly [RegExp, string][] = [
  [/`baseURL`/g, '`upstream`'],
  [/`apiKey`/g, '`upstreamKey`'],
  [/(?<=answered 401.*?)\.?$/, ". Give the server's key in `upstreamKey`."],
  [/give the prompt as text\./, 'give `plain`.'],
  [/when its prompt is plain text rather than messages\./, 'without its template. Leave out `plain`.'],
  [/Give the prompt as text, with/, 'Give `plain`, and a prompt with'],
  [/with llamaCppModel, or serve it with llama-server for llamaServerModel/, 'into llama-server'],
  [/llamaServerModel/g, 'llama-server'],
];

export function inFlagTerms(message: string): string {
  return ADVICE.reduce((text, [library, command]) => text.replace(library, command), message);
}

export function toResult(generation: Generation, { favor, avoid }: RewardFlags): SteeringResult {
  const { text, steps, finishReason } = generation;
  const usesOf = (words: readonly string[] = []) => words.map((word) => ({ word, uses: countWord(text, word) }));
  const words = (favor || avoid) && { favored: usesOf(favor), avoided: usesOf(avoid) };
  const warnings = [...generation.warnings];
  if (finishReason === 'maxTokens') {
    warnings.push(`The answer is cut off at ${plural(steps.length, 'token')}. Raise \`maxTokens\` for more.`);
  }
  return { ...generation, words, warnings: warnings.map(inFlagTerms) };
}
