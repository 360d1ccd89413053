import type { Predicate } from '../predicate/predicate.js';
import type { ColumnSchema, Label } from '../table/column.js';

/** What a model computes, in the terms that every code generator knows. */
export type Program = TestProgram | NetworkProgram;

/** These only test cells. Networks have generators of their own, which a bundle of the other models can leave out. */
export type TestProgram = DecisionProgram | PointsProgram;

interface Head<Feature = ColumnSchema> {
  readonly classes: readonly Label[];
  readonly features: readonly Feature[];
}

/** The first case whose conditions all hold decides. */
export interface Choice {
  readonly cases: readonly { readonly when: readonly Predicate[]; readonly decision: Decision }[];
  readonly otherwise: Leaf;
}

export interface Leaf {
  readonly label: Label;
  /** One for each class. A program has them at every leaf or at none. */
  readonly probabilities?: readonly number[];
}

export type Decision = Choice | Leaf;

export interface DecisionProgram extends Head {
  readonly form: 'decision';
  readonly root: Choice;
}

/** Gives the second class if the points of the conditions that hold reach the threshold. */
export interface PointsProgram extends Head {
  readonly form: 'points';
  readonly items: readonly { readonly when: Predicate; readonly points: number }[];
  readonly threshold: number;
}

/**
 * A number or date makes two inputs: `(value − center) / scale`, and 1 if it is missing. A categorical column makes
 * one for each category, one for all others and one for missing.
 */
export interface NetworkFeature extends ColumnSchema {
  readonly center?: number;
  readonly scale?: number;
}

/** All layers but the last end in a ReLU. The last gives the logit of the second class. */
export interface NetworkProgram extends Head<NetworkFeature> {
  readonly form: 'network';
  /** `weights[input][unit]`, and a bias for each unit. */
  readonly layers: readonly { readonly weights: readonly (readonly number[])[]; readonly biases: readonly number[] }[];
}

export function hasProbabilities(program: Program): boolean {
  return program.form === 'decision' ? program.root.otherwise.probabilities !== undefined : program.form === 'network';
}

export function predicatesOf(program: Program): Predicate[] {
  const within = (decision: Decision): Predicate[] =>
    'cases' in decision ? decision.cases.flatMap(({ when, decision }) => [...when, ...within(decision)]) : [];
  if (program.form === 'decision') return within(program.root);
  return program.form === 'points' ? program.items.map(({ when }) => when) : [];
}
