import { corrupt } from './corrupt.js';
import { fromSample } from './from-sample.js';
import { type ByLabels, checked, type FlipRate, type Noise } from './models.js';

/** The noise models. Keys are a column's values as text, matched like column names. */
export const noise = Object.freeze({
  /** With this chance, a value is replaced by one of the column's other values, each as likely. */
  symmetric: (rate: FlipRate): Noise => checked({ kind: 'symmetric', rate }),

  /**
   * The same, with a chance for each true value.
   * @example noise.asymmetric({ female: 0.1, male: [0.3, 0.4] });
   */
  asymmetric: (rates: Readonly<Record<string, FlipRate>>): Noise => checked({ kind: 'asymmetric', rates }),

  /**
   * `probabilities[true][recorded]`, so that each row adds up to 1.
   * @example noise.matrix({ a: { a: 0.8, b: 0.2 }, b: { a: 0.1, b: 0.6, c: 0.3 }, c: { c: 1 } });
   */
  matrix: (probabilities: ByLabels): Noise => checked({ kind: 'matrix', probabilities }),

  /** Local differential privacy: the true value is e^`epsilon` times as likely to be recorded as any other. */
  randomizedResponse: (epsilon: number): Noise => checked({ kind: 'randomizedResponse', epsilon }),

  fromSample,
  corrupt,
});
