import { Table, TheoremkitError } from '@theoremkit/core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CALLBACKS, CALLS, ENTRIES, NOT_CALLED, outcomeOf, STORED } from './calls.js';

const marked = (mark) => CALLS.filter(({ is }) => is(mark));
const withOptions = (args, more) => [...args.slice(0, -1), { ...args.at(-1), ...more }];
const asJson = (value) => JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? [...part] : part));

function pathsTo(isWanted, value, path = 'result') {
  if (isWanted(value)) return [path];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => pathsTo(isWanted, part, `${path}.${key}`));
}

test('every public function is held to these rules', () => {
  const exported = Object.entries(ENTRIES).flatMap(([entry, module]) =>
    Object.keys(module)
      .filter((name) => typeof module[name] === 'function' && !(name in STORED))
      .map((name) => `${entry}.${name}`),
  );
  expect([...CALLS.map(({ name }) => name), ...NOT_CALLED].sort()).toEqual(exported.sort());
});

describe.each(CALLS)('$name', ({ work, args, is }) => {
  test('repeats its result, which has no NaN, and neither changes its input, logs nor calls Math.random', async () => {
    const spies = [vi.spyOn(Math, 'random'), ...['log', 'warn', 'error'].map((name) => vi.spyOn(console, name))];
    onTestFinished(() => vi.restoreAllMocks());
    const before = asJson(args);
    const result = await outcomeOf(work, args);
    if (!is('timed')) expect(asJson(await outcomeOf(work, args))).toBe(asJson(result));
    expect(pathsTo(Number.isNaN, result)).toEqual([]);
    expect(asJson(args)).toBe(before);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });

  test('fails only with a TheoremkitError, whatever stands in place of an argument or an option', async () => {
    const wrong = [undefined, null, NaN, -1, 'text', {}, [], [null]];
    const calls = wrong.flatMap((value) => [
      ...args.map((_, i) => [`argument ${i}`, args.with(i, value)]),
      ...Object.keys(is('options') ? args.at(-1) : {}).map((name) => [name, withOptions(args, { [name]: value })]),
    ]);
    const crashes = [];
    for (const [place, given] of calls) {
      await outcomeOf(work, given).catch((error) => {
        if (!(error instanceof TheoremkitError)) crashes.push(`${place}: ${error}`);
      });
    }
    expect(crashes).toEqual([]);
  });
});

test.each(marked('options'))('$name refuses a misspelt option, and suggests the right one', async ({ work, args }) => {
  const name = Object.keys(args.at(-1)).reduce((longest, key) => (key.length > longest.length ? key : longest));
  await expect(outcomeOf(work, withOptions(args, { [name.toUpperCase()]: 1 }))).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining(`Did you mean \`${name}\`?`),
  });
});

test.each(marked('table'))(
  '$name takes rows, columns or a Table, and counts the row that it leaves out',
  async (call) => {
    const [rows, options] = call.args;
    const columns = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
    const result = await call.work(rows, options);
    expect(result).toMatchObject({ rows: rows.length - 1, excludedRows: 1, warnings: expect.any(Array) });
    for (const data of [columns, Table.from(rows)]) expect(asJson(await call.work(data, options))).toBe(asJson(result));
  },
);

test.each(marked('long'))('$name returns when its time is up, and says so', async ({ work, args }) => {
  const stoppedBy = async (options) => {
    const result = await work(...withOptions(args, options));
    return (result.stats ?? result).stoppedBy;
  };
  expect(await stoppedBy({ timeLimitMs: 0 })).toBe('timeLimit');
  expect(await stoppedBy({ onProgress: () => {} })).toBeNull();
});

test.each(marked('signal'))('$name rejects with the reason of an abort', async ({ work, args }) => {
  const reason = new Error('enough');
  await expect(outcomeOf(work, withOptions(args, { signal: AbortSignal.abort(reason) }))).rejects.toBe(reason);
});

test.each(Object.entries(CALLBACKS))('%s that throws is the cause of a CALLBACK_FAILED', async (_, call) => {
  const cause = new Error('out of \u001b[31mmemory');
  const fail = () => {
    throw cause;
  };
  const error = await outcomeOf(call, [fail]).catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: 'CALLBACK_FAILED',
    message: expect.stringContaining('out of \\u001b[31mmemory'),
  });
  expect(error.cause).toBe(cause);
});

// These may return anything, or their value is data that the library checks as such.
const FREE = /is written|sampler of answers|rollout|a step|map of fields/;

test.each(Object.entries(CALLBACKS).filter(([name]) => !FREE.test(name)))(
  '%s that gives nonsense is a CALLBACK_FAILED',
  async (_, call) => {
    await expect(outcomeOf(call, [() => ({ nonsense: true })])).rejects.toMatchObject({ code: 'CALLBACK_FAILED' });
  },
);
