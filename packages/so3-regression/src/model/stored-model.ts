import type { Envelope } from '@theoremkit/core';
import { damaged, openStored } from '@theoremkit/core/internal/model';
import { rule } from '@theoremkit/core/internal/options';
import { BANDWIDTH, basisSize, MOST_FUNCTIONS, type Shape } from '../basis/shape.js';
import { checkRotations, type RotationColumns } from '../input/rotation-columns.js';

export const ENVELOPE = { format: 'theoremkit/rotation-model', version: 1 } as const;

/** Predictions and torques then stay finite. */
const LARGEST_WEIGHT = 1e150;
const WEIGHT = rule.number(-LARGEST_WEIGHT, LARGEST_WEIGHT);

export interface ModelParts extends Shape {
  readonly target: string;
  readonly rotations: readonly RotationColumns[];
  /** One for each function of the basis, the constant first. */
  readonly weights: readonly number[];
}

export type StoredRotationModel = Envelope<'theoremkit/rotation-model'> & ModelParts;

export function partsFromJson(stored: unknown): ModelParts {
  const fields = openStored(stored, ENVELOPE);
  const { rotations } = fields;
  try {
    checkRotations(rotations);
  } catch {
    throw damaged('rotations', "a list of each body's columns");
  }
  const rules = {
    target: rule.text,
    invariant: rule.boolean,
    bodyOrder: rule.integer(0, rotations.length),
    bandwidth: BANDWIDTH,
  };
  for (const [name, { accepts, expected }] of Object.entries(rules)) {
    if (!accepts(fields[name])) throw damaged(name, expected, fields[name]);
  }
  const { target, invariant, bodyOrder, bandwidth, weights } = fields as unknown as ModelParts;
  const size = basisSize(rotations.length, { invariant, bodyOrder, bandwidth });
  if (size > MOST_FUNCTIONS)
    throw damaged('bandwidth', `one that gives at most ${MOST_FUNCTIONS} functions`, bandwidth);
  if (!Array.isArray(weights) || weights.length !== size || ![...weights].every(WEIGHT.accepts))
    throw damaged('weights', `a list of ${size} numbers within ±${LARGEST_WEIGHT}`);
  return { target, rotations, invariant, bodyOrder, bandwidth, weights };
}
