import { beforeAll, describe, expect, test } from 'vitest';
import { STORED } from './calls.js';

describe.each(Object.entries(STORED))('%s', (name, make) => {
  let [stored, load] = [];
  beforeAll(async () => {
    const made = await make();
    [stored, load] = [made.toJSON(), (json) => made.constructor.fromJSON(json)];
  });
  const codeOf = (json) => {
    try {
      return load(json);
    } catch (error) {
      return error.code;
    }
  };

  test('begins with its format and version', () => {
    const format = `theoremkit/${name.replace(/\B[A-Z]/g, '-$&').toLowerCase()}`.replace(
      /(ranking|map|probes)-model/,
      '$1',
    );
    expect(Object.entries(stored).slice(0, 2)).toEqual(
      Object.entries({ format, version: ['ConvexSearch', 'Tree', 'RashomonSet'].includes(name) ? 2 : 1 }),
    );
  });

  test('comes back the same from an object or from text', () => {
    for (const json of [stored, JSON.stringify(stored)]) expect(load(json).toJSON()).toEqual(stored);
  });

  test('refuses a newer version, another format, and what is not stored data', () => {
    expect(codeOf({ ...stored, version: stored.version + 1 })).toBe('NEWER_VERSION');
    const bare = { format: stored.format, version: 1 };
    for (const json of [{ ...stored, format: 'theoremkit/other' }, bare, undefined, null, '{', []]) {
      expect(codeOf(json)).toBe('INVALID_FORMAT');
    }
  });
});
