// Exact expectations over every race that a few outcomes can make. An outcome is { p, latency, reward, score }.

export const total = (values) => values.reduce((a, b) => a + b, 0);
export const expectation = (outcomes, of) => total(outcomes.map((outcome) => outcome.p * of(outcome)));
export const trueGradient = (outcomes) => expectation(outcomes, ({ reward, score }) => reward * score);

/** The mean of `of(rollouts)` over all n-tuples. */
export function overTuples(outcomes, n, of, chosen = []) {
  if (chosen.length === n) return of(chosen);
  return expectation(outcomes, (outcome) => overTuples(outcomes, n, of, [...chosen, outcome]));
}

/** The places of those that fewer than k others beat. Ties go to the lower place. */
export function winnersOf(rollouts, k) {
  const beats = (j, i) =>
    rollouts[j].latency < rollouts[i].latency || (rollouts[j].latency === rollouts[i].latency && j < i);
  const places = [...rollouts.keys()];
  return places.filter((i) => places.filter((j) => beats(j, i)).length < k);
}

/** The chance that a rollout with this outcome wins, from the mean number of such winners. */
export function chanceOfWinning(outcomes, outcome, n, k) {
  const count = (rollouts) => winnersOf(rollouts, k).filter((i) => rollouts[i] === outcome).length;
  return overTuples(outcomes, n, count) / (n * outcome.p);
}

/** Every set of probes that a design can draw from `stragglers`, with its chance. */
export function probeSets(stragglers, design) {
  const all = stragglers.reduce((sets, index) => sets.flatMap((set) => [set, [...set, index]]), [[]]);
  if (typeof design !== 'number') {
    const { rate } = design;
    return all.map((probes) => ({
      probes,
      p: rate ** probes.length * (1 - rate) ** (stragglers.length - probes.length),
    }));
  }
  const sets = all.filter(({ length }) => length === Math.min(design, stragglers.length));
  return sets.map((probes) => ({ probes, p: 1 / sets.length }));
}

/** Each reward minus the mean of the others. */
export function leaveOneOut(rewards) {
  return rewards.map((reward) => (rewards.length > 1 ? reward - (total(rewards) - reward) / (rewards.length - 1) : 0));
}

export function leaveOneOutGradient(rollouts) {
  const advantages = leaveOneOut(rollouts.map(({ reward }) => reward));
  return total(rollouts.map(({ score }, i) => score * advantages[i])) / rollouts.length;
}

export function permutations(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, i) => permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
}
