import type { ColumnOption, Label, TableInput } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, findName } from '@theoremkit/core/internal/table';
import { readNames, required } from '../results/columns.js';
import { fitBetaBinomial } from '../statistics/beta-binomial.js';
import {
  EVENT_RULES,
  type EventOptions,
  type EventSummary,
  readEvents,
  sharesOf,
  tallyGroups,
  withMissingGroup,
} from './events.js';
import { type Rate, rateOf, type WorstRate, worstOf } from './rates.js';

export interface GroupOptions extends EventOptions {
  /** The groups. Default: the column `category`. */
  by?: ColumnOption;
}

export interface GroupRate extends Rate {
  /** `null` for the rows without one. */
  readonly group: Label | null;
  /** The rate drawn towards the others', the more so the fewer its items: `(events + a) / (items + a + b)`. */
  readonly shrunken: number;
}

export interface GroupRates extends EventSummary {
  /** From the highest rate down. Each interval holds for its own group. */
  readonly groups: readonly GroupRate[];
  readonly worst: WorstRate;
  /** The rate of all groups together. */
  readonly pooled: number;
  /** The beta distribution of the true rates. `null` if they vary no more than by chance, and are pooled fully. */
  readonly prior: { readonly a: number; readonly b: number } | null;
}

const RULES: OptionRules<GroupOptions> = { ...EVENT_RULES, by: rule.column };

/**
 * The rate of an event in each group, raw and shrunken by a beta-binomial fit, and bounds on the highest.
 * @example groupRates(rows, { by: 'category', outcome: 'failed' }).worst;
 */
export function groupRates(data: TableInput, options: GroupOptions = {}): GroupRates {
  checkOptions(options, RULES);
  const source = columnSource(data);
  const events = readEvents(source, options);
  const by = required('by', options.by ?? findName('category', source.names), source);
  const { codes, labels } = withMissingGroup(readNames(source, by, 'by'));
  const { groups, rows } = tallyGroups(events, codes);
  const rates = groups.map((group) => ({
    group: labels[group.code],
    ...rateOf(sharesOf(group), 1 - events.confidence),
  }));
  const pooled = sum(rates.map((own) => own.events)) / sum(rates.map((own) => own.items));
  const prior = fitBetaBinomial(rates);
  const shrink = (own: Rate): number => (prior ? (own.events + prior.a) / (own.items + prior.a + prior.b) : pooled);
  return {
    groups: rates.map((own) => ({ ...own, shrunken: shrink(own) })).sort((a, b) => b.rate - a.rate),
    worst: worstOf(
      rates.map(({ group }) => group),
      rates,
      events.confidence,
    ),
    pooled,
    prior,
    ...events.summary(rows),
  };
}
