// With c events in n attempts, k of them drawn without replacement have none with the chance C(n − c, k) / C(n, k).
// That is unbiased (Chen et al. 2021), where (1 − c/n)^k is not.

import { type ColumnOption, type Interval, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { type ColumnSource, columnSource } from '@theoremkit/core/internal/table';
import { plural } from '@theoremkit/core/internal/text';
import { columnFor, namesOr } from '../results/columns.js';
import {
  EVENT_RULES,
  type EventOptions,
  type EventSummary,
  type Group,
  readEvents,
  shareOf,
  sharesOf,
  type Tally,
  tallyGroups,
  withMissingGroup,
} from './events.js';
import { type Rate, rateOf, type WorstRate, worstOf } from './rates.js';

export interface WorstOfKOptions extends EventOptions {
  /** Numbers of attempts. Default: 1, the most that every item has, and the most that four in five of some setting's have. */
  k?: number | readonly number[];
  /** The settings, which are kept apart. Default: the column `condition`, if there is one. */
  condition?: ColumnOption;
  /** Several models are kept apart too. Default: the column `model`, if there is one. */
  model?: ColumnOption;
}

/** The rates are `null` if no item has k attempts. */
export interface RateAtK {
  readonly k: number;
  readonly items: number;
  /** Those with fewer than k attempts. */
  readonly excludedItems: number;
  /** The chance of the event in at least one of k attempts: pass@k, if the event is a pass. */
  readonly any: number | null;
  readonly anyInterval: Interval | null;
  /** In all k: pass^k. */
  readonly all: number | null;
  readonly allInterval: Interval | null;
}

export interface SettingRates {
  /** The condition, the model or both. `null` if there is neither, or for the rows without one. */
  readonly setting: Label | null;
  readonly rates: readonly RateAtK[];
}

export interface WorstOfK extends EventSummary {
  readonly settings: readonly SettingRates[];
  /** The setting with the highest rate in one attempt. `null` for a single setting. */
  readonly worst: WorstRate | null;
  /** The event in any setting, with one attempt in each, on the items that all have. `null` if that is one or none. */
  readonly anySetting: Rate | null;
}

const ATTEMPTS = rule.integer(1);
const RULES: OptionRules<WorstOfKOptions> = {
  ...EVENT_RULES,
  k: {
    expected: 'a whole number of at least 1, or several',
    accepts: (value) => [value].flat().length > 0 && [value].flat().every(ATTEMPTS.accepts),
  },
  condition: rule.column,
  model: rule.column,
};

/**
 * The chance that an item has the event in at least one of k attempts, and in all k.
 * @example worstOfK(rows, { k: [1, 5], outcome: 'failed' }).settings[0].rates;
 */
export function worstOfK(data: TableInput, options: WorstOfKOptions = {}): WorstOfK {
  checkOptions(options, RULES);
  const source = columnSource(data);
  const events = readEvents(source, options);
  const error = 1 - events.confidence;
  const { codes, labels } = readSettings(source, options);
  const { groups, rows } = tallyGroups(events, codes);
  const partial = events.values.findIndex((value) => value > 0 && value < 1);
  const attempts = groups.map(({ tallies }) => Int32Array.from(tallies.values(), (tally) => tally.attempts).sort());
  const fewest = attempts.reduce((least, own) => Math.min(least, own[0]), Infinity);
  const usual = attempts.reduce((most, own) => Math.max(most, own[Math.floor(own.length / 5)]), 1);
  const ks = [...new Set([options.k ?? (partial < 0 ? [1, fewest, usual] : 1)].flat())].sort((a, b) => a - b);
  if (partial >= 0 && ks.some((k) => k > 1)) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `For a \`k\` above 1, each attempt's \`outcome\` must be a yes or a no, but row ${partial + 1} has ${events.values[partial]}.`,
    );
  }
  const settings = groups.map((group) => ({
    setting: labels[group.code],
    rates: ks.map((k) => rateAtK(group, k, error)),
  }));
  const warnings = ks.flatMap((k, at) => {
    const short = settings.reduce((total, { rates }) => total + rates[at].excludedItems, 0);
    return short > 0 ? [`Left out of k = ${k}: ${plural(short, 'item')} with fewer attempts.`] : [];
  });
  const longer = attempts.reduce((total, own) => total + own.filter((count) => count > usual).length, 0);
  if (options.k === undefined && partial < 0 && longer > 0) {
    warnings.push(
      `${plural(longer, 'item has', 'items have')} more than ${plural(usual, 'attempt')}. For their rates in more, give \`k\`.`,
    );
  }
  const single = groups.map((group) => rateOf(sharesOf(group), error));
  return {
    settings,
    worst:
      groups.length > 1
        ? worstOf(
            settings.map(({ setting }) => setting),
            single,
            events.confidence,
          )
        : null,
    anySetting: groups.length > 1 ? inAnySetting(groups, error) : null,
    ...events.summary(rows, warnings),
  };
}

function readSettings(source: ColumnSource, options: WorstOfKOptions): { codes: Int32Array; labels: (Label | null)[] } {
  const columns = (['model', 'condition'] as const).map((role) => columnFor(role, options[role], source));
  const [models, conditions] = columns.map((column, k) =>
    withMissingGroup(namesOr('', source, column, k ? 'condition' : 'model')),
  );
  const varies = ({ codes }: typeof models): boolean => codes.some((code) => code !== codes[0]);
  if (!varies(models) || columns[0] === columns[1])
    return columns[1] === undefined ? { ...conditions, labels: [null] } : conditions;
  if (!varies(conditions)) return models;
  const width = conditions.labels.length;
  return {
    codes: models.codes.map((code, row) => code * width + conditions.codes[row]),
    labels: models.labels.flatMap((model) =>
      conditions.labels.map((condition) => `${model ?? '(missing)'} / ${condition ?? '(missing)'}`),
    ),
  };
}

function rateAtK({ tallies }: Group, k: number, error: number): RateAtK {
  const enough = [...tallies.values()].filter(({ attempts }) => attempts >= k);
  const counts = { k, items: enough.length, excludedItems: tallies.size - enough.length };
  if (enough.length === 0) return { ...counts, any: null, anyInterval: null, all: null, allInterval: null };
  const any = rateOf(
    enough.map(({ events, attempts }) => 1 - chanceOfAll(attempts - events, attempts, k)),
    error,
  );
  const all = rateOf(
    enough.map(({ events, attempts }) => chanceOfAll(events, attempts, k)),
    error,
  );
  return { ...counts, any: any.rate, anyInterval: any.interval, all: all.rate, allInterval: all.interval };
}

/** C(hits, k) / C(attempts, k), as a running product that cannot overflow. */
function chanceOfAll(hits: number, attempts: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k && chance > 0; drawn++) chance *= (hits - drawn) / (attempts - drawn);
  return chance;
}

function inAnySetting(groups: readonly Group[], error: number): Rate | null {
  const shared = [...groups[0].tallies.keys()].filter((item) => groups.every(({ tallies }) => tallies.has(item)));
  const chanceOfNone = (item: number): number =>
    groups.reduce((chance, { tallies }) => chance * (1 - shareOf(tallies.get(item) as Tally)), 1);
  return shared.length > 0
    ? rateOf(
        shared.map((item) => 1 - chanceOfNone(item)),
        error,
      )
    : null;
}
