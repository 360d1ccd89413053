import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, isRecord, type OptionRule, rule } from '@theoremkit/core/internal/options';
import { quoteList } from '@theoremkit/core/internal/text';
import { MOST_BODIES } from '../basis/shape.js';

/** The columns that hold one body's orientation, in one of three forms. */
export interface RotationColumns {
  /** Four columns: w, x, y, z. Names that show another order, such as `qx`, `qy`, `qz`, `qw`, are followed. */
  readonly quaternion?: readonly string[];
  /** Nine columns, row after row. Names that show another order, such as `r11`, `r21`, …, are followed. */
  readonly matrix?: readonly string[];
  /** Three columns of angles, which need `axes` and `unit`. */
  readonly euler?: readonly string[];
  /** One for each angle. As in SciPy, capitals such as `'ZYZ'` turn with the body, and lower-case axes stay fixed. */
  readonly axes?: string;
  readonly unit?: 'degrees' | 'radians';
  /** The columns take the world's coordinates to the body's. Default: `false`. */
  readonly inverse?: boolean;
}

const COLUMN_COUNTS = { quaternion: 4, matrix: 9, euler: 3 };
export type Form = keyof typeof COLUMN_COUNTS;
const FORMS = Object.keys(COLUMN_COUNTS) as Form[];

const AXES: OptionRule = {
  expected: 'three axes with no two alike in a row, such as ZYZ (they turn with the body) or xyz (they stay fixed)',
  accepts: (value) => typeof value === 'string' && /^([XYZ]{3}|[xyz]{3})$/.test(value) && !/(.)\1/.test(value),
};
const UNIT = rule.oneOf('degrees', 'radians');

export const ROTATIONS: OptionRule = {
  expected: `an array with one object for each of 1 to ${MOST_BODIES} bodies, such as { quaternion: ['w', 'x', 'y', 'z'] }`,
  accepts: (value) => Array.isArray(value) && value.length > 0 && value.length <= MOST_BODIES && value.every(isRecord),
};

export function columnsOf(rotation: RotationColumns): { form: Form; names: readonly string[] } {
  const form = FORMS.find((name) => rotation[name]) as Form;
  return { form, names: rotation[form] as string[] };
}

export function checkRotations(rotations: unknown): asserts rotations is RotationColumns[] {
  checkValue('rotations', rotations, ROTATIONS);
  const refuse = (message: string): never => {
    throw new TheoremkitError('INVALID_OPTION', message);
  };
  const seen: string[] = [];
  for (const rotation of rotations as RotationColumns[]) {
    const { texts, boolean } = rule;
    checkOptions(rotation, {
      quaternion: texts,
      matrix: texts,
      euler: texts,
      axes: AXES,
      unit: UNIT,
      inverse: boolean,
    });
    if (FORMS.filter((form) => rotation[form]).length !== 1)
      refuse('Each of `rotations` needs just one of `quaternion`, `matrix` and `euler`.');
    const { form, names } = columnsOf(rotation);
    if (names.length !== COLUMN_COUNTS[form] || new Set(names).size < names.length)
      refuse(`\`${form}\` needs ${COLUMN_COUNTS[form]} different columns, got ${quoteList(names) || 'none'}.`);
    const key = JSON.stringify(names.toSorted());
    if (seen.includes(key))
      refuse(
        `\`${form}\` gives ${quoteList(names)} for bodies ${seen.indexOf(key) + 1} and ${seen.length + 1}. Each body needs its own columns.`,
      );
    seen.push(key);
    if (form !== 'euler' && (rotation.axes || rotation.unit)) refuse('`axes` and `unit` apply only to `euler`.');
    if (form === 'euler' && !(rotation.axes && rotation.unit)) {
      refuse(
        `\`euler\` needs \`axes\` and \`unit\`, as a wrong guess would go unnoticed. \`axes\` is ${AXES.expected}, and \`unit\` is ${UNIT.expected}.`,
      );
    }
  }
}
