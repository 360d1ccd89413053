// How well scores sort events to the top. Tied scores are one threshold, so the order of the rows does not matter.

interface Step {
  events: number;
  others: number;
}

/** The weight of events and of other rows at each distinct score, from the highest down. An event is a share from 0 to 1. */
function stepsOf(events: ArrayLike<number>, scores: ArrayLike<number>): Step[] {
  const order = Array.from(scores, (_, row) => row).sort((a, b) => scores[b] - scores[a]);
  const steps: Step[] = [];
  for (const [k, row] of order.entries()) {
    if (k === 0 || scores[row] !== scores[order[k - 1]]) steps.push({ events: 0, others: 0 });
    steps[steps.length - 1].events += events[row];
    steps[steps.length - 1].others += 1 - events[row];
  }
  return steps;
}

/** The area under the precision-recall curve, as stepwise average precision. `null` without events. */
export function averagePrecision(events: ArrayLike<number>, scores: ArrayLike<number>): number | null {
  let [area, found, flagged] = [0, 0, 0];
  for (const step of stepsOf(events, scores)) {
    found += step.events;
    flagged += step.events + step.others;
    area += (step.events * found) / flagged;
  }
  return found > 0 ? area / found : null;
}

/** The chance that an event scores above another row, with a tie as half. `null` unless there are both. */
export function areaUnderRoc(events: ArrayLike<number>, scores: ArrayLike<number>): number | null {
  let [pairs, above, others] = [0, 0, 0];
  for (const step of stepsOf(events, scores)) {
    pairs += step.others * (above + step.events / 2);
    above += step.events;
    others += step.others;
  }
  return above > 0 && others > 0 ? pairs / (above * others) : null;
}
