import { fc, it } from '@fast-check/vitest';
import { expect, test } from 'vitest';
import { Form, readPlainNumber, spellNumber } from '../../src/cells/plain-number.js';

function readPlain(text) {
  const values = new Float64Array(1);
  const form = readPlainNumber(Buffer.from(`${text}123`), 0, text.length, values, 0);
  return form === Form.Word ? undefined : { value: values[0], text: spellNumber(values[0], form) };
}

const exactly = (text) => ({ value: Number(text.replace(',', '.')), text });
const batch = (item) => fc.array(item, { minLength: 50, maxLength: 50 });
const digits = (most) => fc.string({ unit: fc.constantFrom(...'0123456789'), maxLength: most, size: 'max' });
const spellings = fc
  .tuple(
    fc.constantFrom('', '-'),
    fc.oneof(digits(1), digits(17)),
    fc.constantFrom('', '.', '.', ','),
    digits(24),
    fc.constantFrom('', '', 'e+00', 'e-05', 'E+03', 'e+21', 'e-00', 'e5', 'x'),
  )
  .map((parts) => parts.join(''));
const doubles = fc
  .noBias(fc.tuple(fc.integer({ min: 1e15, max: 9e15 }), fc.integer({ min: -3, max: 9 })))
  .map(([k, power]) => (k / 7e14) * 10 ** power);

it.prop([batch(spellings)])('a plain number has the value that Number gives, and is spelt back exactly', (texts) => {
  for (const text of texts) expect([undefined, exactly(text)]).toContainEqual(readPlain(text));
});

it.prop([batch(doubles)])('doubles as programs print them are plain, but for the odd tie in rounding', (values) => {
  const asNumpySaves = (value) => value.toExponential(18).replace(/e([-+])(\d)$/, 'e$10$2');
  const texts = values.flatMap((value) => [
    String(value),
    value.toPrecision(17),
    value.toFixed(4),
    asNumpySaves(value),
  ]);
  const plain = texts.filter(readPlain);
  expect(plain.map(readPlain)).toEqual(plain.map(exactly));
  expect(plain.length).toBeGreaterThan(0.97 * texts.length);
});

test.each(['007', '+1', '-0', '1.', '.5', '1.2.3', '1234567890123456', '0.30000000000000005', '-'])(
  '%s is a word',
  (text) => {
    expect(readPlain(text)).toBeUndefined();
  },
);
