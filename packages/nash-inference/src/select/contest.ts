import { createRandom, type Random } from '@theoremkit/core';
import { type Game, indices } from '../game/game.js';
import { type CandidateOptions, type Entrant, gatherCandidates, mergeCandidates } from './candidates.js';
import { cancellingOnFailure } from './pool.js';
import { pairsAmong, type Scoreboard } from './scoreboard.js';

/** The answers, ready to be compared. */
export interface Contest<Candidate> {
  readonly candidates: Candidate[];
  readonly entrants: readonly Entrant<Candidate>[];
  readonly prompt: string | undefined;
  readonly random: Random;
  readonly signal: AbortSignal;
  readonly warnings: string[];
}

/** Samples and merges the answers, and hands them to `decide`. A failure cancels the calls still under way. */
export function holdContest<Candidate, Result>(
  options: CandidateOptions<Candidate>,
  decide: (contest: Contest<Candidate>) => Promise<Result>,
): Promise<Result> {
  return cancellingOnFailure(options.signal, async (signal) => {
    const random = createRandom(options.seed ?? 0);
    const candidates = await gatherCandidates(options, random, signal);
    const entrants = mergeCandidates(candidates, options.key, random);
    const warnings =
      entrants.length === 1 && candidates.length > 1
        ? [`All ${candidates.length} answers are the same. Sample each with its own seed, at a temperature above 0.`]
        : [];
    return decide({ candidates, entrants, prompt: options.prompt, random, signal, warnings });
  });
}

/** The whole game, or nothing if the budget does not cover it. */
export async function judgeAllPairs<Candidate>(board: Scoreboard<Candidate>): Promise<Game | undefined> {
  const everyone = indices(board.size);
  return (await board.judge(pairsAmong(everyone))) ? board.gameAmong(everyone) : undefined;
}
