import { type RashomonSet, rashomonSet } from '@theoremkit/splinter-trees';
import { interleave, type Timed, timed } from '../measure.js';
import { startPeer } from '../python-peer.js';
import { formatMs, type Part, type Result, result } from '../result.js';
import { AS_THE_PEERS, CHOSEN_SETS, geometricMean, shareBinarised } from './shared-input.js';

interface Case {
  readonly depth: number;
  readonly leafPenalty: number;
  readonly tolerance: number;
  readonly target: number | null;
}

export function againstPraxis({ depth, leafPenalty: roughPenalty, tolerance, target }: Case): Part {
  return async function* () {
    const peer = startPeer('optimal_trees.py', 'splinter-trees');
    const results: Result[] = [];
    for (const set of CHOSEN_SETS) {
      const table = await shareBinarised(peer, set);
      // PRAXIS rounds the price of a leaf, and its limit, to whole rows. Ours follow suit.
      const perLeaf = Math.round(roughPenalty * table.rowCount);
      const leafPenalty = perLeaf / table.rowCount;
      const theirFit = () =>
        peer.call<Timed<[number, number][]>>('praxis', { depth, leaf_penalty: leafPenalty, tolerance });
      let theirs = await theirFit();
      const options = { maxDepth: depth, leafPenalty, tolerance: tolerance + 0.5 / theirs.answer[0][0], maxNodes: 1e7 };
      const ourFit = timed(() => rashomonSet(table, { ...AS_THE_PEERS, ...options }));
      let ours = await ourFit();
      if (theirs.ms < 1000) [ours, theirs] = await interleave([ourFit, theirFit], { rounds: 7, warmUps: 3 });

      const counts = countByColumn(ours.answer, perLeaf);
      const within = theirs.answer.filter(([price]) => price <= ours.answer.maxObjective * table.rowCount);
      if (!ours.answer.complete || within.some(([price, count]) => count > (counts.get(price) ?? 0))) {
        throw new Error(`PRAXIS has trees on ${set.name} that we lack.`);
      }
      const [own, other, all] = [[...counts], within, theirs.answer].map((tiers) =>
        tiers.reduce((n, [, count]) => n + count, 0),
      );
      const detail = `ours ${formatMs(ours.ms)}, ${own} trees by column (${ours.answer.size} by partition); theirs ${formatMs(theirs.ms)}, ${other} trees (and ${all - other} over the true limit)`;
      const name = `${set.name}, depth ${depth}`;
      results.push(result({ case: name, peer: 'PRAXIS', ratio: theirs.ms / ours.ms, target: null, detail }));
      yield results[results.length - 1];
    }
    peer.close();
    yield geometricMean(`Depth ${depth}`, results, target);
  };
}

/** The trees of each price as PRAXIS counts them: once for every choice among columns that divide a node alike. */
function countByColumn(set: RashomonSet, perLeaf: number): Map<number, number> {
  const limit = set.maxObjective * set.rows;
  const tables: Map<number, number>[] = [];
  for (const { counts, splits } of set.toJSON().nodes) {
    const table = new Map([[counts[0] + counts[1] - Math.max(...counts) + perLeaf, 1]]);
    for (const ways of splits) {
      const [, left, right] = ways[0];
      for (const [a, first] of tables[left]) {
        for (const [b, second] of tables[right]) {
          if (a + b <= limit) table.set(a + b, (table.get(a + b) ?? 0) + ways.length * first * second);
        }
      }
    }
    tables.push(table);
  }
  return new Map([...tables[tables.length - 1]].filter(([price]) => price <= limit));
}
