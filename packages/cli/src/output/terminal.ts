import type { Writable } from 'node:stream';
import { type Progress, TheoremkitError } from '@theoremkit/core';
import { printable } from '@theoremkit/core/internal/text';
import type { Command } from 'commander';
import type { Interrupt } from './interrupt.js';

export interface Streams {
  readonly stdout: Writable & { hasColors?(): boolean };
  readonly stderr: Writable & { readonly isTTY?: boolean };
}

export type Warn = (warnings: readonly string[]) => void;

const BAR_WIDTH = 24;
const QUIET_MS = 300;
const CLEAR_LINE = '\r\u001b[K';

/** Results go to standard output; warnings, errors and progress go to standard error. */
export class Terminal {
  /** What a check that the user asked for came to. It sets the exit code. */
  check: 'passed' | 'failed' | 'undecided' = 'passed';
  /** Set for the commands whose search Ctrl-C stops. */
  interrupt: Interrupt | undefined;
  readonly #streams: Streams;
  readonly #flagOf = new Map<string, string>();
  readonly #held: string[] = [];
  #barShown = false;

  constructor(streams: Streams) {
    this.#streams = streams;
    // Failures reach the callback of each write. Without a listener they would also be thrown.
    streams.stdout.on('error', () => {});
    // A message that cannot be shown must not cost the result, or change the exit code.
    streams.stderr.on('error', () => {});
  }

  /** Lets messages from the libraries, which name options, name this command's flags instead. */
  useFlagsOf(command: Command): void {
    for (const option of command.options) {
      const mention = `\`${option.attributeName()}\``;
      const flag = option.long ?? option.flags;
      this.#flagOf.set(option.negate ? `turn off ${mention}` : mention, option.negate ? `use ${flag}` : flag);
    }
  }

  /** Writes lines of text, or chunks as they are. Stops quietly if the reader has had enough, as `head` does. */
  async print(output: string | Iterable<string>): Promise<void> {
    this.#clearBar();
    for (const chunk of typeof output === 'string' ? [`${output}\n`] : output) if (!(await this.#write(chunk))) return;
  }

  /** Writes chunks as they come, and ends their last line, also after an error. False if the reader has had enough. */
  async printAsItComes(chunks: AsyncIterable<string>): Promise<boolean> {
    let last = '\n';
    try {
      for await (const chunk of chunks) {
        if (chunk === '') continue;
        last = '\n';
        if (!(await this.#write(chunk))) return false;
        last = chunk.slice(-1);
      }
      return true;
    } finally {
      if (last !== '\n') await this.#write('\n');
    }
  }

  /** Whether results go to a terminal that has colours, and whose user has not set NO_COLOR. */
  get hasColor(): boolean {
    return this.#streams.stdout.hasColors?.() ?? false;
  }

  printJson(result: object): Promise<void> {
    return this.print(JSON.stringify(result));
  }

  /** A message with flags in place of option names. */
  reword(message: string): string {
    return message.replace(/(turn off )?`\w+`/g, (mention) => this.#flagOf.get(mention) ?? mention);
  }

  warn(warnings: readonly string[]): void {
    for (const warning of warnings) this.note(`warning: ${warning}`);
  }

  /** A `warn` whose warnings wait until the answer is out, and are also kept for the result's `warnings`. */
  collectWarnings(): { warn: Warn; warnings: string[] } {
    const warnings: string[] = [];
    const warn: Warn = (texts) => {
      this.#held.push(...texts);
      warnings.push(...texts.map((text) => this.reword(text)));
    };
    return { warn, warnings };
  }

  releaseWarnings(): void {
    this.warn(this.#held.splice(0));
  }

  error(message: string): void {
    // A warning often explains the error.
    this.releaseWarnings();
    this.note(`error: ${message}`);
  }

  note(message: string): void {
    this.#clearBar();
    this.#streams.stderr.write(`${printable(this.reword(message))}\n`);
  }

  /**
   * An `onProgress` that stops the work after Ctrl-C. It also draws a bar, if a person is watching and the work is slow
   * enough to need one.
   */
  progressBar<Detail extends Progress>(
    describe?: (progress: Detail) => string,
  ): ((progress: Detail) => 'stop' | undefined) | undefined {
    const { interrupt } = this;
    const { stderr } = this.#streams;
    if (!stderr.isTTY && !interrupt) return undefined;
    interrupt?.listen(0);
    return (progress) => {
      if (interrupt?.received) return 'stop';
      const { fraction, elapsedMs } = progress;
      interrupt?.listen(elapsedMs);
      if (!stderr.isTTY || elapsedMs < QUIET_MS) return undefined;
      const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      const detail = describe ? `  ${describe(progress)}` : '';
      stderr.write(`${CLEAR_LINE}${bar} ${Math.floor(100 * fraction)}%  ${(elapsedMs / 1000).toFixed(1)} s${detail}`);
      this.#barShown = true;
      return undefined;
    };
  }

  async #write(chunk: string): Promise<boolean> {
    const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
      this.#streams.stdout.write(chunk, resolve),
    );
    if (!failure || failure.code === 'EPIPE') return !failure;
    throw new TheoremkitError('FILE_ACCESS', `Cannot write the output: ${failure.message}.`);
  }

  #clearBar(): void {
    if (this.#barShown) this.#streams.stderr.write(CLEAR_LINE);
    this.#barShown = false;
  }
}
