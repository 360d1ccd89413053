import type { Predicate, TableInput } from '@theoremkit/core';
import {
  checkOptions,
  conjunctionToText,
  formatCount,
  type OptionRules,
  plural,
  quoteList,
  requireName,
  rule,
} from '@theoremkit/core/internal';
import { mergeRows } from '../groups/cells.js';
import {
  DECISION_RULES,
  type DecisionOptions,
  type DecisionSummary,
  type Decisions,
  readDecisions,
  summarise,
  UNCERTAINTY_RULES,
  type UncertaintyOptions,
} from '../groups/decisions.js';
import type { Levels } from '../groups/levels.js';
import { describeLevels } from '../groups/protected.js';
import { Confusion, RATES, type RateName } from './confusion.js';
import { extremes, type Gap, gapOf } from './gap.js';
import { type Estimate, effectiveSize, type Rate, rateOf, ratioOf, type Tally, undefinedEstimate } from './rate.js';

export interface GroupMetricsOptions extends DecisionOptions, UncertaintyOptions {
  /** Which protected columns to cross, besides each alone. Default: every combination of the first three. */
  intersections?: readonly (readonly string[])[];
  /** Smaller groups are listed, but set neither a gap nor the rate that impact ratios are taken against. Default: 0. */
  minSize?: number;
}

/** One figure for each rate. Those about errors are `null` when there is no `truth`. */
interface ByRate<Figure> {
  /** The share that gets a yes. */
  readonly selectionRate: Figure;
  readonly truePositiveRate: Figure | null;
  readonly falsePositiveRate: Figure | null;
  readonly falseNegativeRate: Figure | null;
  readonly precision: Figure | null;
}

export interface Group extends ByRate<Rate> {
  /** The columns of the table that it belongs to. */
  readonly columns: readonly string[];
  /** One for each of those columns. */
  readonly conditions: readonly Predicate[];
  readonly text: string;
  readonly rows: number;
  /** Its weight; without weights, its rows. */
  readonly size: number;
  /** Whether it rests on fewer than 30 people, so that its rates say little. */
  readonly small: boolean;
  /** Its selection rate over the highest in its table. */
  readonly impactRatio: Estimate;
}

/** How far apart the groups of one table are. */
export interface GroupGaps extends ByRate<Gap> {
  readonly columns: readonly string[];
}

export interface GroupMetrics extends DecisionSummary {
  readonly overall: ByRate<Rate>;
  /** The groups that have rows, table after table. The sizes in each table add up to the whole. */
  readonly groups: readonly Group[];
  /** One for each table. */
  readonly gaps: readonly GroupGaps[];
  readonly confidence: number;
  readonly warnings: readonly string[];
}

const RULES: OptionRules<GroupMetricsOptions> = {
  ...DECISION_RULES,
  ...UNCERTAINTY_RULES,
  intersections: {
    expected: 'an array of arrays of column names',
    accepts: (value) => Array.isArray(value) && value.every((names) => rule.texts.accepts(names) && names.length > 0),
  },
  minSize: rule.number(0),
};

const SMALL_SIZE = 30;
const MOST_GROUPS = 20_000;

/**
 * The size, selection rate, impact ratio and error rates of each group and intersection, with intervals.
 * @example groupMetrics(rows, { protected: ['sex', 'race'], outcome: 'hired' }).groups[0].impactRatio.value
 */
export function groupMetrics(data: TableInput, options: GroupMetricsOptions): GroupMetrics {
  checkOptions(options, RULES);
  const { confidence = 0.95, minSize = 0 } = options;
  const decisions = readDecisions(data, options);
  const tabulateBy = (attributes: readonly Levels[]): GroupTable =>
    tabulate(decisions, attributes, confidence, minSize);
  const tables = crossings(decisions.attributes, options.intersections).map(tabulateBy);
  const [everyone] = tabulateBy([]).groups;
  const warnings = [...decisions.warnings, ...tables.flatMap((table) => table.warnings)];
  const [shaky, ...more] = tables.flatMap(({ shakyReference }) => shakyReference ?? []);
  if (shaky) {
    const others = more.length > 0 ? `, and likewise in ${plural(more.length, 'more table')}` : '';
    warnings.push(
      `Impact ratios are taken against the small group ${shaky}${others}. A \`minSize\` of ${SMALL_SIZE} passes over such groups.`,
    );
  }
  return {
    ...summarise(decisions),
    overall: byRate(decisions, (name) => everyone[name] as Rate),
    groups: tables.flatMap(({ groups }) => groups),
    gaps: tables.flatMap(({ gaps }) => gaps ?? []),
    confidence,
    warnings,
  };
}

function crossings(attributes: readonly Levels[], chosen: GroupMetricsOptions['intersections']): Levels[][] {
  const names = attributes.map(({ name }) => name);
  const indexOf = (name: string): number => names.indexOf(requireName(name, names, 'intersections'));
  const usual = [
    [0, 1],
    [0, 2],
    [1, 2],
    [0, 1, 2],
  ].filter((indices) => indices.every((i) => i < names.length));
  const crossed = chosen?.map((columns) => [...new Set(columns.map(indexOf))]) ?? usual;
  const distinct = new Map(
    [...names.map((_, i) => [i]), ...crossed].map((indices) => [indices.toSorted().join(), indices]),
  );
  return [...distinct.values()].map((indices) => indices.map((i) => attributes[i]));
}

interface GroupTable {
  readonly groups: readonly Group[];
  readonly gaps?: GroupGaps;
  /** A small group that larger ones are compared with. */
  readonly shakyReference?: string;
  readonly warnings: readonly string[];
}

function tabulate(
  decisions: Decisions,
  attributes: readonly Levels[],
  confidence: number,
  minSize: number,
): GroupTable {
  const columns = attributes.map(({ name }) => name);
  const cells = mergeRows(attributes, decisions.weights.length);
  if (cells.count > MOST_GROUPS) {
    const warning = `There is no table for ${quoteList(columns)}: it would have ${formatCount(cells.count)} groups, and the limit is ${formatCount(MOST_GROUPS)}.`;
    return { groups: [], warnings: [warning] };
  }
  const confusion = new Confusion(decisions, cells);
  const predicates = attributes.map((attribute) => describeLevels(attribute).levels);
  const groups = Array.from(cells.rowOfCell, (row, cell) => {
    const conditions = attributes.map(({ codes }, i) => predicates[i][codes[row]]);
    const tally = confusion.tally(cell, 'selectionRate');
    return {
      columns,
      conditions,
      text: conjunctionToText(conditions),
      rows: confusion.rows[cell],
      size: tally.size,
      small: effectiveSize(tally) < SMALL_SIZE,
      ...byRate(decisions, (name) => rateOf(confusion.tally(cell, name), confidence, `It has ${RATES[name].lack}.`)),
    };
  });

  const compared = [...groups.keys()].filter((cell) => groups[cell].size > 0 && groups[cell].size >= minSize);
  const talliesOf = (name: RateName): (Tally & { text: string; cell: number })[] =>
    compared.map((cell) => ({ ...confusion.tally(cell, name), text: groups[cell].text, cell }));
  const reference = compared.length > 0 ? groups[extremes(talliesOf('selectionRate')).highest.cell] : undefined;
  const impactRatio = (group: (typeof groups)[number]): Estimate => {
    if (!reference) return undefinedEstimate('No group is large enough to compare with.');
    if (group === reference && group.selectionRate.hits > 0) return { value: 1, interval: [1, 1], reason: null };
    return ratioOf(group.selectionRate, reference.selectionRate);
  };
  const isShaky = reference?.small && reference.selectionRate.hits > 0 && groups.some(({ small }) => !small);
  return {
    groups: groups.map((group) => ({ ...group, impactRatio: impactRatio(group) })),
    gaps: { columns, ...byRate(decisions, (name) => gapOf(talliesOf(name), confidence, RATES[name].lack)) },
    shakyReference: isShaky ? `${reference.text} (${plural(reference.rows, 'row')})` : undefined,
    warnings: [],
  };
}

function byRate<Figure>({ truth }: Decisions, figure: (name: RateName) => Figure): ByRate<Figure> {
  const ifKnown = (name: RateName): Figure | null => (truth ? figure(name) : null);
  return {
    selectionRate: figure('selectionRate'),
    truePositiveRate: ifKnown('truePositiveRate'),
    falsePositiveRate: ifKnown('falsePositiveRate'),
    falseNegativeRate: ifKnown('falseNegativeRate'),
    precision: ifKnown('precision'),
  };
}
