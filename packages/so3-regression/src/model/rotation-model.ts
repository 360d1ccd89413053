import type { ColumnSchema, TableInput } from '@theoremkit/core';
import { freeze, labelToText } from '@theoremkit/core/internal/model';
import { columnSource } from '@theoremkit/core/internal/table';
import { formatQuantity } from '@theoremkit/core/internal/text';
import { type Block, blocksOf, WORLD } from '../basis/blocks.js';
import { evaluate } from '../basis/expansion.js';
import { torquesOf, type Vector } from '../basis/torques.js';
import { readRotations } from '../input/read-rotations.js';
import { columnsOf } from '../input/rotation-columns.js';
import type { Orientations } from '../sample.js';
import { ENVELOPE, type ModelParts, partsFromJson, type StoredRotationModel } from './stored-model.js';

const MOST_LISTED = 12;

/** A function of some bodies' orientations, from `fitRotations`. */
export class RotationModel {
  /** The columns that it reads. */
  readonly features: readonly ColumnSchema[];
  readonly #parts: ModelParts;
  readonly #blocks: readonly Block[];
  readonly #weights: Float64Array;

  /** @internal */
  constructor(parts: ModelParts) {
    // Through JSON, to copy them and drop what is undefined.
    this.#parts = { ...parts, rotations: JSON.parse(JSON.stringify(parts.rotations)), weights: [...parts.weights] };
    this.#blocks = blocksOf(parts.rotations.length, parts);
    this.#weights = Float64Array.from(parts.weights);
    const names = new Set(parts.rotations.flatMap((rotation) => columnsOf(rotation).names));
    this.features = [...names].map((name) => ({ name, kind: 'numeric' }));
    freeze(this);
  }

  static fromJSON(stored: unknown): RotationModel {
    return new RotationModel(partsFromJson(stored));
  }

  /** The target of each row, or `null` if a rotation is incomplete. */
  predict(data: TableInput): (number | null)[] {
    return this.#forEachRow(data, (complete) => evaluate(this.#blocks, complete, [this.#weights])[0]);
  }

  /**
   * For each row and body, the torque about the world's x, y and z if the target is an energy: minus its derivative, per
   * radian. A row is `null` if a rotation is incomplete.
   */
  torques(data: TableInput): (Vector[] | null)[] {
    return this.#forEachRow(data, (complete) => torquesOf(this.#blocks, this.#weights, complete));
  }

  /** The constant and the largest terms, each with its bodies' degrees and its root mean square over all orientations. */
  toString(): string {
    let end = 0;
    const [, ...terms] = this.#blocks.map(({ factors, degrees, size }) => {
      const bodies = [factors[0]?.from ?? WORLD, ...factors.map(({ body }) => body)].filter((body) => body !== WORLD);
      end += size;
      const norm = Math.sqrt(this.#weights.subarray(end - size, end).reduce((total, weight) => total + weight ** 2, 0));
      const [one, many] = [
        `body ${bodies[0] + 1}, degree ${degrees}`,
        `bodies ${bodies.map((body) => body + 1)}, degrees ${degrees}`,
      ];
      return { norm, text: bodies.length === 1 ? one : many };
    });
    const listed = terms.sort((a, b) => b.norm - a.norm).slice(0, MOST_LISTED);
    return [
      `${labelToText(this.#parts.target)} = ${formatQuantity(this.#weights[0], listed[0]?.norm)}`,
      ...listed.map(({ norm, text }) => `  + a term of size ${formatQuantity(norm)} in ${text}`),
      ...(terms.length > MOST_LISTED ? [`  + ${terms.length - MOST_LISTED} smaller`] : []),
    ].join('\n');
  }

  toJSON(): StoredRotationModel {
    return { ...ENVELOPE, ...structuredClone(this.#parts) };
  }

  #forEachRow<Value>(data: TableInput, work: (complete: Orientations) => ArrayLike<Value>): (Value | null)[] {
    const source = columnSource(data);
    const answers = new Array<Value | null>(source.rowCount).fill(null);
    if (source.rowCount === 0) return answers;
    const complete = readRotations(source, this.#parts.rotations);
    const values = work(complete);
    for (let i = 0; i < complete.count; i++) answers[complete.rows[i]] = values[i];
    return answers;
  }
}
