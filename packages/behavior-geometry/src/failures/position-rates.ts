import type { ColumnOption, Label, TableInput } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import {
  columnSource,
  indicesWhere,
  labelToNumber,
  MISSING_CODE,
  pick,
  resolveColumn,
} from '@theoremkit/core/internal/table';
import { columnFor, readNames, required } from '../results/columns.js';
import { readScores } from '../results/scores.js';
import { areaUnderRoc } from '../statistics/ranking-areas.js';
import { EVENT_RULES, type EventOptions, type EventSummary, readEvents, sharesOf, tallyGroups } from './events.js';
import { type Rate, rateOf, type WorstRate, worstOf } from './rates.js';

export interface PositionOptions extends EventOptions {
  /** A step, a depth or the like. Each distinct value is a position. Default: the column `position`. */
  position?: ColumnOption;
  /** Numbers that are meant to be higher where the event happens. */
  predictor?: ColumnOption;
}

export interface PositionRates extends EventSummary {
  /** In order, if they are numbers. The intervals hold for all positions at once. */
  readonly positions: readonly (Rate & { readonly position: Label })[];
  readonly worst: WorstRate<Label>;
  /** The rate of all positions together. */
  readonly pooled: number;
  /** The predictor's area under the ROC curve, over rows: 0.5 is chance. `null` without one, or without both outcomes. */
  readonly auroc: number | null;
}

const RULES: OptionRules<PositionOptions> = { ...EVENT_RULES, position: rule.column, predictor: rule.column };

/**
 * The rate of an event at each position, and bounds on the highest.
 * @example positionRates(rows, { position: 'depth', outcome: 'failed' }).worst;
 */
export function positionRates(data: TableInput, options: PositionOptions = {}): PositionRates {
  checkOptions(options, RULES);
  const source = columnSource(data);
  const events = readEvents(source, options);
  const { values, items, confidence } = events;
  const { codes, labels } = readNames(
    source,
    required('position', columnFor('position', options.position, source), source),
    'position',
  );
  const { groups, rows } = tallyGroups(events, codes);
  const numbers = labels.map(labelToNumber);
  if (!numbers.includes(NaN)) groups.sort((a, b) => numbers[a.code] - numbers[b.code]);
  const positions = groups.map((group) => ({
    position: labels[group.code],
    ...rateOf(sharesOf(group), (1 - confidence) / groups.length),
  }));

  const scores =
    options.predictor === undefined ? undefined : readScores(resolveColumn(source, options.predictor, 'predictor'));
  const isUsed = (row: number): boolean =>
    codes[row] !== MISSING_CODE && items[row] !== MISSING_CODE && !Number.isNaN(values[row]);
  const scored = scores && indicesWhere(values.length, (row) => isUsed(row) && !Number.isNaN(scores[row]));
  const auroc = scored ? areaUnderRoc(pick(values, scored), pick(scores, scored)) : null;
  const warnings = [
    scored && auroc === null && 'The `predictor` cannot be judged: its rows do not have both outcomes.',
    scored &&
      scored.length < rows &&
      `The \`predictor\` is missing in ${rows - scored.length} of the ${rows} rows, and was judged on the others.`,
  ];
  return {
    positions,
    worst: worstOf(
      positions.map(({ position }) => position),
      positions,
      confidence,
    ),
    pooled: sum(positions.map((own) => own.events)) / sum(positions.map((own) => own.items)),
    auroc,
    ...events.summary(
      rows,
      warnings.filter((warning) => typeof warning === 'string'),
    ),
  };
}
