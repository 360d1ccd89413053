import type { Interval, StopReason } from '@theoremkit/core';
import type { Shape } from '../basis/shape.js';
import type { Outliers } from '../input/oddities.js';
import type { RotationColumns } from '../input/rotation-columns.js';
import type { RotationModel } from '../model/rotation-model.js';

/**
 * How far the rows support one of the model's two priors.
 *
 * - `clear`: the alternatives predict worse or gain next to nothing, and the residuals show no sign of them.
 * - `open`: too close to call, as it is if a body is still or the columns may be misread.
 * - `refuted`: the residuals depend on terms that the prior forbids, though no model with them did better.
 * - `fixed`: an option set it, or there is one body.
 */
export type Verdict = 'clear' | 'open' | 'refuted' | 'fixed';

/** A basis that the search considered. The constant has a `bodyOrder` of 0. */
export interface RotationCandidate extends Shape {
  readonly basisSize: number;
  /** The best λ, scaled to all rows. `null` if there was none. */
  readonly penalty: number | null;
  readonly heldOutError: number | null;
  /** Why it was not fitted. Wider bases than one that is too large are not listed. */
  readonly skipped: 'size' | 'noGain' | 'stopped' | null;
}

export interface RotationTest {
  readonly rows: number;
  readonly excludedRows: number;
  /** For `testError`. `null` for a single row. */
  readonly interval: Interval | null;
  /** That of the training rows' mean. */
  readonly constantError: number;
  readonly beatsConstant: boolean;
  readonly outliers: Outliers | null;
}

/** The chosen model and its settings. Every error is a root mean square, in the target's units. */
export interface RotationFit extends Shape {
  readonly model: RotationModel;
  readonly target: string;
  readonly bodies: number;
  readonly rows: number;
  readonly excludedRows: number;
  readonly method: 'ridge' | 'projection';
  readonly penalty: number | null;
  readonly basisSize: number;
  /** 3 × `bodyOrder`, less 3 if `invariant`. */
  readonly effectiveDimension: number;
  readonly verdicts: { readonly invariant: Verdict; readonly bodyOrder: Verdict };
  readonly split: 'random' | 'tail';
  /** Many rows have near copies, as in a shuffled time series, so the random split kept neighbours on one side. */
  readonly grouped: boolean;
  /** The column whose order the tail follows, if any. */
  readonly timeColumn: string | null;
  readonly heldOutRows: number;
  /** Before the refit to all rows. It is optimistic, as the same rows chose the model. */
  readonly heldOutError: number;
  /** On the same rows. */
  readonly constantError: number;
  /** Whether some model beats the constant there by more than chance. */
  readonly beatsConstant: boolean;
  /** Whether the residuals still depend on the orientations, so that more rows or a larger model may do better. */
  readonly residualSignal: boolean;
  /** Another convention for the columns, if it alone gives an invariant model that is as good as the winner. */
  readonly otherReading: { readonly rotations: readonly RotationColumns[]; readonly heldOutError: number } | null;
  /** They are kept in the fit. */
  readonly outliers: Outliers | null;
  readonly candidates: readonly RotationCandidate[];
  readonly testError: number | null;
  readonly test: RotationTest | null;
  readonly confidence: number;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}
