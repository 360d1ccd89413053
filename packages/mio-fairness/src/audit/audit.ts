import {
  createRandom,
  type Interval,
  type LongWorkOptions,
  type StopReason,
  type TableInput,
  TheoremkitError,
} from '@theoremkit/core';
import { checkOptions, formatPercent, LONG_WORK_RULES, type OptionRules, rule, Watch } from '@theoremkit/core/internal';
import {
  DECISION_RULES,
  type DecisionOptions,
  type Decisions,
  readDecisions,
  UNCERTAINTY_RULES,
  type UncertaintyOptions,
} from '../groups/decisions.js';
import { logSubgroupCount, SUBGROUP_RULES, type SubgroupOptions } from '../search/condition.js';
import type { Direction } from '../search/subgroup-search.js';
import { type Certificate, certify } from './certificate.js';
import { samplingMargin } from './margin.js';
import { MEASURE_RULE, type Measure } from './measure.js';
import { permutationPValue } from './permutation.js';

export interface AuditOptions extends DecisionOptions, SubgroupOptions, UncertaintyOptions, LongWorkOptions {
  /** Default: `msd`. */
  measure?: Measure;
  /** A limit for the measure. The result's `fair` then says whether every subgroup is within it. */
  gamma?: number;
  /** Only settle `fair`, which can be far quicker than finding the worst subgroup. Needs `gamma`. Default: false. */
  decideOnly?: boolean;
  /** How many subgroups to list. Default: 5. */
  top?: number;
  /** Look only at subgroups whose rate is higher, or lower, than everyone else's. Default: `either`. */
  direction?: Direction | 'either';
  /** The most shuffles for the p-value; 0 for none. Default: 199. */
  permutations?: number;
  /** Fixes the shuffles. Default: 0. */
  seed?: number;
}

export interface Audit extends Certificate {
  /** How often outcomes dealt at random give some subgroup a value this large; `null` if that was not worked out. */
  readonly pValue: number | null;
  /**
   * Holds the largest value in the population that the rows were drawn from, with the `confidence` given, provided that
   * the decisions were not fitted to these rows.
   */
  readonly interval: Interval | null;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}

const RULES: OptionRules<AuditOptions> = {
  ...DECISION_RULES,
  ...SUBGROUP_RULES,
  ...UNCERTAINTY_RULES,
  ...LONG_WORK_RULES,
  measure: MEASURE_RULE,
  gamma: rule.number(0, 1),
  decideOnly: rule.boolean,
  top: rule.integer(1, 1000),
  direction: rule.oneOf('either', 'higher', 'lower'),
  permutations: rule.integer(0),
  seed: rule.seed,
};

/**
 * Finds the subgroups whose outcomes differ most from everyone else's, among all intersections of the protected
 * columns. The search is exact.
 * @example audit(rows, { protected: ['sex', 'race'], outcome: 'hired' }).subgroups[0].text
 */
export function audit(data: TableInput, options: AuditOptions): Audit {
  checkOptions(options, RULES);
  if (options.decideOnly && options.gamma === undefined) {
    throw new TheoremkitError('INVALID_OPTION', '`decideOnly` needs `gamma`.');
  }
  const watch = new Watch<unknown>(options, {});
  return auditDecisions(readDecisions(data, options), options, watch);
}

export function auditDecisions(
  decisions: Decisions,
  options: Omit<AuditOptions, keyof DecisionOptions>,
  watch: Watch<unknown> = new Watch<unknown>({}, {}),
): Audit {
  const { measure = 'msd', decideOnly, direction, permutations = 199, seed = 0 } = options;
  const shuffles = decideOnly ? 0 : permutations;
  const searchShare = shuffles > 0 ? 0.5 : 1;
  const watchFrom =
    (start: number) =>
    (fraction: number): boolean => {
      watch.update({ fraction: start + searchShare * fraction });
      return watch.shouldStop();
    };
  const { certificate, population, search } = certify(decisions, { ...options, measure }, watchFrom(0));
  const { value, upperBound, optimal, confidence } = certificate;

  const logSubgroups = logSubgroupCount(decisions.attributes, certificate.searched);
  const test = {
    permutations,
    logSubgroups,
    direction,
    random: createRandom(seed),
    shouldStop: watchFrom(searchShare),
  };
  const testable = value !== null && optimal && shuffles > 0;
  const pValue = testable ? permutationPValue(population, search, { ...test, observed: value }) : null;
  let interval: Interval | null = null;
  if (value !== null && upperBound !== null) {
    const margin = samplingMargin(decisions, population, logSubgroups, confidence);
    interval = [Math.max(0, value - margin), Math.min(measure === 'msd' ? 1 : 0.25, upperBound + margin)];
  }

  const warnings = [...decisions.warnings];
  if (certificate.reason) warnings.push(`The \`measure\` ${measure} is undefined. ${certificate.reason}`);
  if (watch.stoppedBy && !optimal) warnings.push('The search was stopped early, so a worse subgroup may exist.');
  else if (watch.stoppedBy)
    warnings.push('The work was stopped early. The worst subgroup is proved, but the others and the p-value are not.');
  if (value && pValue !== null && pValue > 1 - confidence + 1e-12 && 1 / (permutations + 1) < pValue) {
    warnings.push(
      `This could be chance: outcomes dealt at random give as large a value ${formatPercent(pValue)} of the time.`,
    );
  }
  if (value === 0 && !decideOnly && search.occupied.length > 1) {
    const { minSize } = certificate.searched;
    const largest = search.run(population.sizes, { direction: 'higher', stopAtFirst: true }).higher;
    if (largest.length === 0)
      warnings.push(`No subgroup reaches the \`minSize\` of ${minSize}, so none was looked at.`);
  }
  return { ...certificate, pValue, interval, stoppedBy: watch.stoppedBy, warnings };
}
