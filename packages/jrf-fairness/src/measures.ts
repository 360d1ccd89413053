/** What must be alike across the groups. */
export type Measure = 'demographicParity' | 'equalOpportunity' | 'equalizedOdds';

/** `'paper'` is the published formula, which is biased unless the groups are equal and the noise symmetric. */
export type Estimator = 'exact' | 'paper';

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
