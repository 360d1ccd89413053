import { type Choices, DEFAULTS } from './choices.js';

export const SAMPLE_NAME = 'wages.csv';

/** The same as in `npm start`. */
export const SAMPLE_CHOICES: Choices = {
  ...DEFAULTS,
  target: 'wage',
  yes: { kind: 'threshold', comparison: '>=', value: 10 },
  protected: ['gender', 'race'],
  // This copy of the data has 0 for yes in these two, which would read backwards in a model.
  ignore: ['union', 'married'],
  leafPenalty: 0.005,
};
