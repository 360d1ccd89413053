import type {
  Coupling,
  Cover,
  Estimate,
  GroupRates,
  Incomplete,
  MapFit,
  Nearest,
  NewPlacement,
  PairedShift,
  Placement,
  PositionRates,
  ProbeMethod,
  ProbesFit,
  TransferTable,
  WorstOfK,
} from '@theoremkit/behavior-geometry';
import type { Interval } from '@theoremkit/core';
import type { FilteredRows } from '../leaderboard/result.js';

/** What `fitMap` gives, with the answers to any further questions. */
export interface MapResult extends Omit<MapFit, 'model'>, FilteredRows {
  readonly cover?: Cover | null;
  readonly nearest?: Nearest | null;
}

/** New models beside the known ones. */
export interface PlaceResult extends FilteredRows {
  /** A model that lacks some items has neighbours, but no coordinates. */
  readonly placed: readonly NewPlacement[];
  readonly known: readonly Placement[];
  readonly warnings: readonly string[];
}

export type ProbesResult = Omit<ProbesFit, 'model'> & FilteredRows;

export interface EstimateResult extends FilteredRows {
  readonly estimates: readonly Omit<Estimate, 'warnings'>[];
  /** The models that lack some probes, and so an estimate. */
  readonly incomplete?: readonly Incomplete[];
  readonly method: ProbeMethod;
  readonly confidence: number;
  readonly range: Interval;
  readonly probeCount: number;
  readonly itemCount: number;
  /** The models whose intervals lie above a threshold, and those whose intervals straddle it. */
  readonly check?: {
    readonly threshold: number;
    readonly above: readonly string[];
    readonly undecided: readonly string[];
  } | null;
  readonly warnings: readonly string[];
}

export type FailuresResult = (GroupRates | PositionRates | TransferTable | WorstOfK) & FilteredRows;
export type ShiftResult = PairedShift & FilteredRows;
export type CouplingResult = Coupling & FilteredRows;
