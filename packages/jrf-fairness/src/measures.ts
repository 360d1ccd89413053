/** What must be alike across the groups. */
export type Measure = 'demographicParity' | 'equalOpportunity' | 'equalizedOdds';

/**
 * `'exact'` assumes as little as the input allows. `'independent'` always inverts the noise matrix, and `'paper'` is the
 * published formula. `'weighted'` and `'regression'` each take one of the two estimates from `groupProbabilities`.
 */
export type Estimator = 'exact' | 'independent' | 'paper' | 'weighted' | 'regression';

/** How an estimate was made. */
export type Correction = Exclude<Estimator, 'exact'> | 'verified';

export type RateName = 'selectionRate' | 'truePositiveRate' | 'falsePositiveRate';

export const RATES_OF: Readonly<Record<Measure, readonly RateName[]>> = {
  demographicParity: ['selectionRate'],
  equalOpportunity: ['truePositiveRate'],
  equalizedOdds: ['truePositiveRate', 'falsePositiveRate'],
};

/** 1 for each true label whose rows count. */
export type Stratum = readonly [no: number, yes: number];

export const STRATUM_OF: Readonly<Record<RateName, Stratum>> = {
  selectionRate: [1, 1],
  truePositiveRate: [0, 1],
  falsePositiveRate: [1, 0],
};
