import { conjunctionToText, type Watch } from '@theoremkit/core/internal';
import { type Audit, auditDecisions } from '../audit/audit.js';
import type { Measure } from '../audit/measure.js';
import { groupPredicates, protectedLevels } from '../groups/protected.js';
import { checkRatios, type RatioCheck, type Standing } from '../ratio/check.js';
import type { Crossings } from '../ratio/crossings.js';
import { buildCellTree } from '../search/cell-tree.js';
import type { SubgroupClass } from '../search/condition.js';
import { assess, type Classifier, type Performance, type Reading } from './assess.js';
import type { Examples } from './examples.js';
import { type Aim, sizeable, sizeableGroups, totalsOf } from './limits.js';

export interface FairTest extends Performance {
  /** `null` if classes are balanced and these rows lack one. */
  readonly error: number | null;
  /** Whether the limits hold in the population that these rows are from, by the intervals of `ratio` and `audit`. */
  readonly standing: Standing;
  readonly ratio: RatioCheck;
  readonly audit: Audit;
}

export interface Trial extends Aim, Reading {
  readonly training: Examples;
  /** Of the training rows. */
  readonly crossings: Crossings;
  readonly subgroups: SubgroupClass;
  readonly measure: Measure;
  readonly confidence: number;
  readonly seed: number;
}

/** The protected columns are cut as they were for training, and a group counts if it would have been sizeable there. */
export function examineHeldOut(model: Classifier, examples: Examples, trial: Trial, watch: Watch<unknown>): FairTest {
  const { training, subgroups, measure, gamma, minRatio, confidence, seed } = trial;
  const [categorical, binned] = [true, false].map((wanted) =>
    trial.attributes.filter(({ kind }) => (kind === 'categorical') === wanted),
  );
  const attributes = protectedLevels(examples.protectedColumns, examples.weights, {
    categorical: categorical.map(({ name }) => name),
    cuts: Object.fromEntries(binned.map(({ name, cuts }) => [name, cuts])),
  });
  const { error, performance, decisions } = assess(model, examples, { ...trial, attributes });

  const [trained, tested, isSizeable] = [totalsOf(training), totalsOf(examples), sizeable(training, subgroups)];
  const plan = {
    counts: (rows: number, size: number): boolean =>
      isSizeable((rows * trained.rows) / tested.rows, (size * trained.size) / tested.size),
    maxLength: subgroups.maxSubgroupLength,
    limited: minRatio !== undefined,
  };
  const crossings = sizeableGroups(buildCellTree(attributes), examples.weights, plan, () => watch.shouldStop());
  const check = checkRatios(decisions, crossings, { minRatio, confidence, claim: 'population' });
  const seen = new Set(plainGroups(crossings));
  const isWhole = crossings.complete && plainGroups(trial.crossings).every((group) => seen.has(group));
  const ratio = check.standing === 'within' && !isWhole ? { ...check, standing: 'undecided' as const } : check;

  const audit = auditDecisions(decisions, { ...subgroups, measure, gamma, confidence, seed }, watch);
  const standings = [
    ...(minRatio === undefined ? [] : [ratio.standing]),
    ...(gamma === undefined ? [] : [standingOf(audit, gamma)]),
  ];
  const standing = standings.includes('over') ? 'over' : standings.includes('undecided') ? 'undecided' : 'within';
  return { error, ...performance, standing, ratio, audit };
}

function standingOf({ interval, fair }: Audit, gamma: number): Standing {
  if (interval && interval[0] > gamma) return 'over';
  return interval && fair && interval[1] <= gamma ? 'within' : 'undecided';
}

/** The groups of single columns. */
function plainGroups({ tables }: Crossings): string[] {
  return tables
    .filter(({ columns }) => columns.length === 1)
    .flatMap(({ columns, rows }) => Array.from(rows, (row) => conjunctionToText(groupPredicates(columns, row))));
}
