// Shows how racing shortens a real model's answers, and how the probes' weights undo that.
// Start an OpenAI-compatible server with 8 slots, such as `llama-server --parallel 8 --model FILE`, and then:
//   node examples/models/race-lengths.js http://127.0.0.1:8080/v1 [RACES] [MODEL]
import { race, weightedMean } from '@theoremkit/apr-spw';
import { openAIRollout } from '@theoremkit/apr-spw/openai';

const [baseURL, count = '30', model] = process.argv.slice(2);
const races = Number(count);
if (!baseURL || !Number.isInteger(races) || races < 1) {
  console.error('Usage: node examples/models/race-lengths.js BASE_URL [RACES] [MODEL]');
  process.exit(2);
}
// One sentence at most, so that a small model on a CPU is soon done.
const body = {
  messages: [{ role: 'user', content: 'Name a fruit.' }],
  stop: ['.', '\n'],
  temperature: 1,
  max_tokens: 24,
};
const rollout = openAIRollout({ baseURL, model, body });

/** @param {import('@theoremkit/apr-spw').Kept<import('@theoremkit/apr-spw/openai').Completion>[]} kept */
const tokensOf = (kept) => kept.map(({ value }) => value.tokens ?? NaN);
const means = { 'First 4 of 8': [0, 0], 'With 2 probes, weighted': [0, 0], 'All 8': [0, 0] };
/** @type {(name: keyof typeof means, tokens: number, ms: number) => void} */
const record = (name, tokens, ms) => {
  means[name] = [means[name][0] + tokens / races, means[name][1] + ms / races];
};

// Every slot reads the prompt first, or the first race alone would pay for that.
await race(openAIRollout({ baseURL, model, body: { ...body, max_tokens: 1 } }), { n: 8, k: 8 }).settled;
for (let seed = 0; seed < races; seed++) {
  const raced = await race(rollout, { n: 8, k: 4, probes: 2, seed }).settled;
  const tokens = tokensOf(raced.kept);
  record('First 4 of 8', tokens.slice(0, 4).reduce((a, b) => a + b) / 4, raced.cutoffMs);
  record('With 2 probes, weighted', weightedMean(raced, tokens), raced.settledMs);
  const whole = await race(rollout, { n: 8, k: 8, seed }).settled;
  record('All 8', weightedMean(whole, tokensOf(whole.kept)), whole.settledMs);
}
for (const [name, [tokens, ms]] of Object.entries(means)) {
  console.log(`${name.padEnd(24)} ${tokens.toFixed(1)} tokens, in ${ms.toFixed(0)} ms`);
}
