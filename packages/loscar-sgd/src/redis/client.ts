import { TheoremkitError } from '@theoremkit/core';
import { printable } from '@theoremkit/core/internal';

/** The part of a client from the `redis` package that is used. */
export interface RedisClient {
  readonly isOpen: boolean;
  sendCommand(command: readonly (string | Buffer)[], options?: object): Promise<unknown>;
  duplicate(): RedisClient;
  connect(): Promise<unknown>;
  destroy(): void;
  on(event: 'error', listener: () => void): unknown;
  off(event: 'error', listener: () => void): unknown;
}

export type Command = readonly (string | number | Buffer)[];

const [BLOB_STRING, MAP] = [36, 37]; // `$` and `%`, as Redis marks them
// Strings come as bytes, and maps as flat arrays. A command may wait out a reconnection, as `timeoutMs` bounds it.
const REPLY_OPTIONS = { typeMapping: { [BLOB_STRING]: Buffer, [MAP]: Array }, timeout: undefined };
/** Redis begins a refusal with a word in capitals. Errors of the connection do not. */
const REFUSAL = /^[A-Z]{3,} /;
const PASSING_REFUSAL = /^(LOADING|BUSY|TRYAGAIN|MASTERDOWN|UNBLOCKED) /;

const ignore = (): void => {};
const users = new WeakMap<RedisClient, number>();

/** The caller's client, and a second connection with its settings for the reads that block. */
export class Clients {
  #reader: RedisClient | undefined;
  #readerReady: Promise<unknown> | undefined;

  constructor(private readonly client: RedisClient) {
    // Without a listener, a dropped connection would end the process.
    this.#countUser(1);
  }

  send<Reply>(command: Command): Promise<Reply> {
    return sendOn(this.client, command);
  }

  async sendBlocking<Reply>(command: Command): Promise<Reply> {
    if (!this.client.isOpen) throw closed();
    if (!this.#reader?.isOpen) {
      this.#reader = this.client.duplicate();
      this.#reader.on('error', ignore);
      this.#readerReady = this.#reader.connect();
    }
    const reader = this.#reader;
    await this.#readerReady;
    return sendOn(reader, command, false);
  }

  close(): void {
    if (this.#reader?.isOpen) this.#reader.destroy();
    this.#countUser(-1);
  }

  /** One listener serves all the parties on a client, which would otherwise warn of a leak. */
  #countUser(change: 1 | -1): void {
    const before = users.get(this.client) ?? 0;
    users.set(this.client, before + change);
    if (before === 0) this.client.on('error', ignore);
    else if (before + change === 0) this.client.off('error', ignore);
  }
}

/** Errors that another try could mend pass through as they are. */
async function sendOn<Reply>(client: RedisClient, command: Command, isCallers = true): Promise<Reply> {
  const words = command.map((word) => (typeof word === 'number' ? String(word) : word));
  try {
    return (await client.sendCommand(words, REPLY_OPTIONS)) as Reply;
  } catch (cause) {
    const { message } = cause as Error;
    if (REFUSAL.test(message) && !PASSING_REFUSAL.test(message)) {
      throw new TheoremkitError('SERVER_ERROR', `Redis refused ${command[0]}: ${printable(message)}`, { cause });
    }
    throw isCallers && !client.isOpen ? closed(cause) : cause;
  }
}

function closed(cause?: unknown): TheoremkitError {
  const message = 'The Redis `client` is closed. Connect it first, keep it open for the run, and let it reconnect.';
  return new TheoremkitError('SERVER_ERROR', message, { cause });
}
