import { type Command, Option } from 'commander';
import { addRewardFlags } from '../flags/reward-flags.js';
import { toNumber, toSeconds } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';
import type { ServeFlags } from '../serve/run-server.js';

export function addServeCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('serve')
    .description('race, pick the Best-of-Nash answer and steer for any OpenAI client, in front of your model server')
    .requiredOption('--upstream <url>', 'your model server, such as http://127.0.0.1:8080')
    .addOption(new Option('--upstream-key <key>', 'the key that it needs').env('THEOREMKIT_UPSTREAM_KEY'))
    .option('--port <number>', 'the port to listen on, or 0 for a free one (default: 8400)', toNumber)
    .option('--host <address>', 'the address to listen on; others need --api-key (default: 127.0.0.1)')
    .addOption(new Option('--api-key <key>', 'the key that clients must send').env('THEOREMKIT_API_KEY'))
    .option('--quiet', 'log no requests')
    .optionsGroup('The judge, for "nash" (default: --reward):')
    .option('--judge-model <name>', 'a model on the upstream')
    .option('--rubric <text>', 'what makes an answer better, for --judge-model')
    .option(
      '--judge <module>',
      'a URL, or a JavaScript file whose default export maps (first, second) to a probability',
    )
    .optionsGroup('The reward, for "steer" (--reward may also be a URL):');
  addRewardFlags(command)
    .optionsGroup('Limits:')
    .option('--max-body <MiB>', 'the largest request (default: 8)', toNumber)
    .option('--max-n <count>', 'the largest n (default: 64)', toNumber)
    .option('--max-concurrent <count>', 'the most requests at once (default: 256)', toNumber)
    .option('--timeout <seconds>', 'how long the upstream, judge or reward may be silent (default: 1800)', toSeconds)
    .option('--drain <seconds>', 'how long requests may run on after SIGTERM or Ctrl-C (default: 25)', toSeconds)
    .action(async (flags: ServeFlags) => (await import('../serve/run-server.js')).runServer(flags, terminal));
}
