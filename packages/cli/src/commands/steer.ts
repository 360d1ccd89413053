import { type Command, Option } from 'commander';
import { addRewardFlags } from '../flags/reward-flags.js';
import { repeated, toNumber, toShare } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';
import type { SteerFlags } from '../steer/run-steering.js';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\' };

/** A shell passes "\n" on as two characters, which no answer would ever stop at. */
function stopTexts(text: string, earlier?: readonly string[]): string[] {
  return repeated(
    text.replace(/\\([nt\\])/g, (_, sign) => ESCAPES[sign]),
    earlier,
  );
}

export function addSteerCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('steer')
    .description("stream a chat model's answer, steered towards some words, away from others, or by your own reward")
    .argument('<prompt>', 'what to ask; - for standard input')
    .requiredOption('--upstream <url>', 'the server: llama-server, vLLM or SGLang')
    .addOption(new Option('--upstream-key <key>', "the server's API key").env('THEOREMKIT_UPSTREAM_KEY'))
    .option('--model <name>', "which of the server's models (default: its only one)")
    .option('--system <text>', "a system message (default: the template's)")
    .addOption(new Option('--plain', 'continue the prompt as it is, as a base model needs').conflicts('system'))
    .optionsGroup('Steering:');
  addRewardFlags(command)
    .option('--weight <number>', 'how hard to steer (default: 1)', toNumber)
    .option(
      '--rate <share>',
      'with --reward alone: steer only this share of the tokens, such as 30% (default: all)',
      toShare,
    )
    .optionsGroup('Sampling:')
    .option('--max-tokens <count>', 'the longest answer (default: 512)', toNumber)
    .option('--stop <text>', 'end the answer before this, with \\n for a line break; can be repeated', stopTexts)
    .option('--temperature <number>', '0 takes the best token (default: 0.7)', toNumber)
    .option('--top-k <count>', 'candidates for each token (default: 10, or 40 and more with words)', toNumber)
    .option('--repetition-penalty <nats>', 'for each recent use of a token; 0 is none (default: 0.3)', toNumber)
    .option('--seed <number>', 'another seed gives another answer (default: 0)', toNumber)
    .optionsGroup('Results:')
    .option('--no-marks', 'print the answer without marking where it was steered')
    .option('--html <file>', 'write a page that shows what steering did at each junction')
    .option('--json', 'print the result as JSON, at the end')
    .action(async (prompt: string, flags: SteerFlags) => {
      const { runSteering } = await import('../steer/run-steering.js');
      await runSteering(prompt, flags, terminal);
    });
}
