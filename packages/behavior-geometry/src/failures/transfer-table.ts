import { type ColumnOption, type Interval, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import { criticalValue, mean, studentQuantile } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, findName, MISSING_CODE } from '@theoremkit/core/internal/table';
import { formatCount, quoteList } from '@theoremkit/core/internal/text';
import { columnFor, indexByName, nameKey, readNames, required } from '../results/columns.js';
import { familiesOf } from '../results/read-results.js';
import { clamp, standardError } from '../statistics/mean.js';
import { EVENT_RULES, type EventOptions, type EventSummary, readEvents, sharesOf, tallyGroups } from './events.js';
import { type Rate, rateOf } from './rates.js';

const MOST_CELLS = 1_000_000;

export interface TransferOptions extends EventOptions {
  /** The model, or the family, that each item was found on. Default: the column `source`. */
  source?: ColumnOption;
  /** The target: the model that was tested. Default: `model`. */
  model?: ColumnOption;
  /** The target's family. Default: `family`. */
  family?: ColumnOption;
}

export interface TransferTable extends EventSummary {
  readonly sources: readonly Label[];
  readonly targets: readonly Label[];
  /** `cells[source][target]`, or `null` where there are no rows. */
  readonly cells: readonly (readonly (Rate | null)[])[];
  /** Means over the target families that have both kinds of source. `null` if none has. A model's own items are left out. */
  readonly familyGap: {
    readonly within: number;
    readonly across: number;
    readonly difference: number;
    /** `null` for a single family. */
    readonly interval: Interval | null;
    readonly families: number;
  } | null;
}

const RULES: OptionRules<TransferOptions> = {
  ...EVENT_RULES,
  source: rule.column,
  model: rule.column,
  family: rule.column,
};

/**
 * The rate of an event for each source and target, and whether it is higher within families than across them.
 * @example transferTable(rows, { source: 'found_on', model: 'tested_on', family: 'family', outcome: 'failed' });
 */
export function transferTable(data: TableInput, options: TransferOptions = {}): TransferTable {
  checkOptions(options, RULES);
  const table = columnSource(data);
  const events = readEvents(table, options);
  const sources = readNames(
    table,
    required('source', options.source ?? findName('source', table.names), table),
    'source',
  );
  const targets = readNames(table, required('model', columnFor('model', options.model, table), table), 'model');
  const width = targets.labels.length;
  if (sources.labels.length * width > MOST_CELLS) {
    throw new TheoremkitError(
      'LIMIT_EXCEEDED',
      `The table would have over ${formatCount(MOST_CELLS)} cells. Check \`source\` and \`model\`.`,
    );
  }
  const codes = sources.codes.map((code, row) =>
    code === MISSING_CODE || targets.codes[row] === MISSING_CODE ? MISSING_CODE : code * width + targets.codes[row],
  );
  const { groups, rows } = tallyGroups(events, codes);
  const cells = sources.labels.map(() => targets.labels.map((): Rate | null => null));
  for (const group of groups)
    cells[Math.floor(group.code / width)][group.code % width] = rateOf(sharesOf(group), 1 - events.confidence);

  const family = columnFor('family', options.family, table);
  const found = { sources: sources.labels, targets: targets.labels, cells };
  const { familyGap, warnings } =
    family === undefined
      ? { familyGap: null, warnings: ['Give `family` to compare transfer within families and across them.'] }
      : compareFamilies(found, familiesOf(targets, readNames(table, family, 'family')), events.confidence);
  return { ...found, familyGap, ...events.summary(rows, warnings) };
}

function compareFamilies(
  { sources, targets, cells }: Pick<TransferTable, 'sources' | 'targets' | 'cells'>,
  families: readonly (Label | null)[],
  confidence: number,
): Pick<TransferTable, 'familyGap' | 'warnings'> {
  const targetOf = indexByName(targets);
  const distinct = [...new Set(families)].filter((family) => family !== null);
  const selves = sources.map((source) => targetOf.get(nameKey(source)));
  const origins = sources.map((source, i) =>
    selves[i] === undefined
      ? (distinct.find((family) => nameKey(family) === nameKey(source)) ?? null)
      : families[selves[i]],
  );
  const gaps = distinct.flatMap((family) => {
    const [within, across] = [true, false].map((isWithin) =>
      cells.flatMap((row, i) =>
        origins[i] !== null && (origins[i] === family) === isWithin
          ? row.flatMap((cell, j) => (cell && families[j] === family && j !== selves[i] ? [cell] : []))
          : [],
      ),
    );
    if (within.length === 0 || across.length === 0) return [];
    const [inside, outside] = [within, across].map((own) => mean(own.map(({ rate }) => rate)));
    return [{ within: inside, across: outside, variance: binomialVariance(within) + binomialVariance(across) }];
  });
  const strangers = sources.filter((_, i) => origins[i] === null);
  const warnings =
    strangers.length > 0
      ? [
          `The family of the sources ${quoteList(strangers, 5)} is unknown, so the comparison of families leaves them out.`,
        ]
      : [];
  if (gaps.length === 0)
    return {
      familyGap: null,
      warnings: [...warnings, 'No family was tested with items both from a relative and from another family.'],
    };

  const differences = gaps.map(({ within, across }) => within - across);
  const difference = mean(differences);
  // Bootstrapping the families' mean has this standard error, in closed form. Its percentiles are too close for few families.
  const between =
    gaps.length > 1 && studentQuantile((1 + confidence) / 2, gaps.length - 1) * standardError(differences);
  // A few families may agree exactly by chance, and the noise of their items remains.
  const noise = criticalValue(confidence) * Math.sqrt(mean(gaps.map(({ variance }) => variance)) / gaps.length);
  const margin = between !== false && Math.max(between, noise);
  return {
    familyGap: {
      within: mean(gaps.map(({ within }) => within)),
      across: mean(gaps.map(({ across }) => across)),
      difference,
      interval: margin === false ? null : [clamp(difference - margin, [-1, 1]), clamp(difference + margin, [-1, 1])],
      families: gaps.length,
    },
    warnings,
  };
}

/** Of the cells' mean rate. Half an event and half a miss keep it above 0. */
function binomialVariance(cells: readonly Rate[]): number {
  const variances = cells.map(
    ({ events, items }) => ((events + 0.5) * (items - events + 0.5)) / (items + 1) ** 2 / items,
  );
  return mean(variances) / cells.length;
}
