import type { NoisyRows } from '../noisy-rows.js';

/** Where {@link forwardLoss} leaves what it finds for each row. */
export interface RowResults {
  /** σ(logit). */
  readonly scores: Float64Array;
  /** The loss's derivative in the logit. */
  readonly slopes: Float64Array;
}

export type LabelledRows = Pick<NoisyRows, 'cellOf' | 'shares' | 'labelChannel'>;

/** Below it, the chance of a label has underflowed. That takes a label that is never wrong and a logit beyond 690. */
const LEAST_CHANCE = 1e-300;

/** The mean cross-entropy of the recorded labels, after the scores have been put through the label noise. */
export function forwardLoss(rows: LabelledRows, logits: Float64Array, { scores, slopes }: RowResults): number {
  const { cellOf, shares } = rows;
  const [ifNo, ifYes] = rows.labelChannel.matrix.map((row) => Float64Array.from(row));
  let loss = 0;
  for (let i = 0; i < logits.length; i++) {
    // Both from the odds, since 1 − yes would lose a small chance of no.
    const odds = Math.exp(Math.min(-logits[i], 700));
    const yes = 1 / (1 + odds);
    const no = odds * yes;
    const label = cellOf[i] & 1;
    const chance = ifNo[label] * no + ifYes[label] * yes;
    scores[i] = yes;
    if (chance > LEAST_CHANCE) {
      loss -= shares[i] * Math.log(chance);
      slopes[i] = (shares[i] * (ifNo[label] - ifYes[label]) * yes * no) / chance;
    } else {
      loss += shares[i] * (Math.abs(logits[i]) - Math.log(ifNo[label] + ifYes[label]));
      slopes[i] = shares[i] * Math.sign(logits[i]);
    }
  }
  return loss;
}

/** The loss's expected second derivative in each logit, which unlike the actual one is never negative. */
export function information({ shares, labelChannel }: LabelledRows, scores: Float64Array): Float64Array {
  const [[, ifNo], [, ifYes]] = labelChannel.matrix;
  const curvatures = new Float64Array(scores.length);
  for (let i = 0; i < scores.length; i++) {
    const chance = ifNo + (ifYes - ifNo) * scores[i];
    const slope = (ifYes - ifNo) * scores[i] * (1 - scores[i]);
    curvatures[i] = (shares[i] * slope * slope) / (chance * (1 - chance) + LEAST_CHANCE);
  }
  return curvatures;
}
