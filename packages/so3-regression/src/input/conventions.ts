// A wrong convention gives valid rotations, and so fails silently. These are the slips that names or values reveal.
import { TheoremkitError } from '@theoremkit/core';
import { formatQuantity, quote, quoteList } from '@theoremkit/core/internal/text';
import { columnsOf, type RotationColumns } from './rotation-columns.js';

const pairs = (marks: string): string[] => [...marks].flatMap((row) => [...marks].map((column) => row + column));
const ORDERS = {
  quaternion: [
    'w x y z',
    's x y z',
    'r x y z',
    'scalar x y z',
    'real x y z',
    '0 x y z',
    'w i j k',
    'r i j k',
    'real i j k',
  ].map((order) => order.split(' ')),
  matrix: ['123', '012', 'xyz'].map(pairs),
  euler: [],
};
const LEAST_TELLING_ROWS = 30;
const TURN = 2 * Math.PI + 0.01;

/** What is left of each name without the start and the end that all share. */
function marksOf(names: readonly string[]): string[] {
  let marks = names.map((name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  const share = (at: number): boolean => marks.every((mark) => mark.length > 1 && mark.at(at) === marks[0].at(at));
  while (share(0)) marks = marks.map((mark) => mark.slice(1));
  while (share(-1)) marks = marks.map((mark) => mark.slice(0, -1));
  return marks;
}

/** The columns in the order that their names show, if they show one. */
function orderByName(rotation: RotationColumns): string[] | undefined {
  const { form, names } = columnsOf(rotation);
  const marks = marksOf(names);
  const order = ORDERS[form].find((known) => known.every((mark) => marks.includes(mark)));
  return order?.map((mark) => names[marks.indexOf(mark)]);
}

export function followNames(rotation: RotationColumns, warnings: string[]): RotationColumns {
  const { form, names } = columnsOf(rotation);
  const ordered = orderByName(rotation) ?? names;
  if (ordered.some((name, k) => name !== names[k])) {
    const order = form === 'matrix' ? 'row after row' : 'with the scalar first';
    warnings.push(`\`${form}\` takes its columns ${order}, so by their names they were read as ${quoteList(ordered)}.`);
  }
  return { ...rotation, [form]: ordered };
}

/** Refuses what must be a slip, and gives warnings of what may be one. A fitted model's user has no options to be told of. */
export function checkConventions(
  rotation: RotationColumns,
  columns: readonly Float64Array[],
  isFitted: boolean,
): string[] {
  if (rotation.euler) return [...checkUnit(rotation, columns, isFitted), ...checkAxes(rotation)];
  if (!rotation.quaternion || orderByName(rotation) || columns[0].length < LEAST_TELLING_ROWS) return [];
  // Writers tend to keep the scalar positive, and recordings tend to start at the identity.
  const [first, last] = [columns[0], columns[3]].map(
    (values) => !values.some((value) => value < 0) || Math.abs(values[0]) > 0.999,
  );
  if (first || !last) return [];
  const [x, y, z, w] = rotation.quaternion;
  return [
    `${quote(w)} looks like the scalar part, which SciPy and ROS save last. If it is, give \`quaternion\` as ${quoteList([w, x, y, z])}.`,
  ];
}

function checkUnit(
  { euler = [], unit }: RotationColumns,
  columns: readonly Float64Array[],
  isFitted: boolean,
): string[] {
  const other = unit === 'degrees' ? 'radians' : 'degrees';
  const largest = columns.map((values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  const reach = `${quoteList(euler)} reach ${largest.map((value) => formatQuantity(value)).join(', ')}`;
  const refuse = (reason: string): never => {
    throw new TheoremkitError('INVALID_DATA', `${isFitted ? 'The model takes' : '`unit` is'} ${unit}, but ${reason}.`);
  };
  const named = euler.find((name) =>
    new RegExp(`(^|[^a-z])(${other === 'degrees' ? 'deg(ree)?s?|°' : 'rad(ian)?s?'})($|[^a-z])`, 'i').test(name),
  );
  if (named) refuse(`the name ${quote(named)} says ${other}`);
  const beyond = largest.filter((value) => value > TURN).length;
  if (unit === 'radians') {
    // One outer angle may have been unwrapped, as a heading often is.
    if (beyond > 1 || largest[1] > TURN)
      refuse(`${reach}, as degrees would. If they are radians, bring them within ±2π`);
    if (beyond === 0) return [];
  } else {
    if (beyond > 0 || columns[0].length < LEAST_TELLING_ROWS) return [];
    const isAtEnd = (value: number): boolean => [1, 2].some((k) => Math.abs(value / (k * Math.PI) - 0.985) < 0.016);
    if (isAtEnd(largest[0]) && isAtEnd(largest[2])) refuse(`${reach}, and so stop at π or 2π as radians would`);
  }
  return [`${reach}, so they may be ${other}. Check \`unit\`.`];
}

function checkAxes({ euler = [], axes = '' }: RotationColumns): string[] {
  const usual = euler
    .map((name) => 'xyz'[[/roll/i, /pitch/i, /yaw|heading/i].findIndex((word) => word.test(name))])
    .join('');
  if (usual.length < 3 || usual === axes.toLowerCase()) return [];
  return [
    `Roll, pitch and yaw are usually about x, y and z, but \`axes\` gives ${axes} for ${quoteList(euler)}, in that order.`,
  ];
}
