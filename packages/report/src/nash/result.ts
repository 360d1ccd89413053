import type { Label } from '@theoremkit/core';
import { formatCount, formatPercent, plural, printable, sum } from '@theoremkit/core/internal';
import type { NashRanking, VoteRanking } from '@theoremkit/nash-inference';

/** What `nashRanking` or `rankVotes` returns. */
export interface NashResult extends NashRanking, Partial<Omit<VoteRanking, keyof NashRanking>> {
  /** The rows that a filter removed beforehand. */
  readonly filteredRows?: number;
}

const MOST_LISTED = 10;

export function nameOf(candidate: Label): string {
  return printable(String(candidate));
}

export function describeInput({ candidates, rows, excludedRows = 0, filteredRows = 0 }: NashResult): string {
  if (rows === undefined) return plural(candidates.length, 'candidate');
  const omitted = excludedRows + filteredRows;
  return `${plural(candidates.length, 'candidate')} in ${plural(rows, 'row')}${omitted > 0 ? ` (and ${formatCount(omitted)} left out)` : ''}`;
}

export function formatGap(gap: number): string {
  return gap < 1e-9 ? 'below 1e-9' : gap.toPrecision(2);
}

export function describeLottery({ ranking, gap, worstCaseGap }: NashResult): string[] {
  const top = ranking.filter(({ tier }) => tier === 1);
  const [mix, it] =
    top.length === 1
      ? [`Winner: ${nameOf(top[0].candidate)}.`, 'it']
      : [
          `Lottery: ${listed(top.map(({ candidate, probability }) => `${nameOf(candidate)} ${formatPercent(probability)}`))}.`,
          'this mix',
        ];
  const unless = worstCaseGap > 1e-6 ? ', if the pairs never compared are ties' : '';
  return [mix, `No candidate beats ${it} more than half of the time${unless} (gap ${formatGap(gap)}).`];
}

/** A header, and a row for each candidate. */
export function rankingTable({ ranking, candidates, votes }: NashResult): string[][] {
  return [
    ['Candidate', 'Tier', 'Share of tier', 'Win rate', ...(votes ? ['Votes'] : [])],
    ...ranking.map(({ candidate, tier, probability, winRate }) => [
      nameOf(candidate),
      String(tier),
      formatPercent(probability),
      winRate === null ? 'none' : formatPercent(winRate),
      ...(votes ? [formatCount(sum(votes[candidates.indexOf(candidate)]))] : []),
    ]),
  ];
}

/** A line for each group whose preferences run in a circle. */
export function describeCycles({ cycles, candidates, preferences }: NashResult): string[] {
  return cycles.map(({ members, example }) => {
    const steps = example.map((winner, k) => {
      const loser = example[(k + 1) % example.length];
      const share = preferences[candidates.indexOf(winner)][candidates.indexOf(loser)] as number;
      return `${nameOf(winner)} beats ${nameOf(loser)} (${formatPercent(share)})`;
    });
    return `${members.length > example.length ? `Cycles join ${members.length} candidates, as in` : 'Cycle'}: ${steps.join(', ')}.`;
  });
}

export function describeUncompared({ uncomparedPairs }: NashResult): string[] {
  if (uncomparedPairs.length === 0) return [];
  const shown = uncomparedPairs.slice(0, MOST_LISTED).map((pair) => pair.map(nameOf).join(' and '));
  return [`Never compared: ${listed(shown, uncomparedPairs.length, '; ')}.`];
}

function listed(items: readonly string[], count = items.length, separator = ', '): string {
  const shown = items.slice(0, MOST_LISTED).join(separator);
  return count > MOST_LISTED ? `${shown}${separator}and ${formatCount(count - MOST_LISTED)} more` : shown;
}
