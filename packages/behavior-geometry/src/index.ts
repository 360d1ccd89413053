export { type Coupling, type CouplingOptions, coupling } from './failures/coupling.js';
export type { EventOptions, EventSummary } from './failures/events.js';
export { type GroupOptions, type GroupRate, type GroupRates, groupRates } from './failures/group-rates.js';
export {
  type ModelShift,
  type PairedShift,
  pairedShift,
  type ShiftOptions,
  type UtilityShift,
} from './failures/paired-shift.js';
export { type PositionOptions, type PositionRates, positionRates } from './failures/position-rates.js';
export type { Rate, WorstRate } from './failures/rates.js';
export type { BootstrapOptions, Shift } from './failures/shift.js';
export { type TransferOptions, type TransferTable, transferTable } from './failures/transfer-table.js';
export {
  type RateAtK,
  type SettingRates,
  type WorstOfK,
  type WorstOfKOptions,
  worstOfK,
} from './failures/worst-of-k.js';
export type { Cover, CoverOptions } from './map/cover.js';
export { type FitMapOptions, fitMap, type MapFit } from './map/fit-map.js';
export { MapModel, type Nearest, type NearestOptions, type NewPlacement, type Placement } from './map/map-model.js';
export type { MapParts, StoredMap } from './map/stored-map.js';
export type { Estimator, LinearEstimator, NeighborsEstimator, ShrunkenEstimator } from './probes/estimator.js';
export { fitProbes, type ProbesFit } from './probes/fit-probes.js';
export type { FitProbesOptions, ProbeMethod } from './probes/options.js';
export { type Estimate, ProbesModel } from './probes/probes-model.js';
export type { ProbesParts, StoredProbes } from './probes/stored-probes.js';
export type { Accuracy, CurvePoint, Detection, Validation } from './probes/validation.js';
export type { Role } from './results/columns.js';
export { type ResultColumns, USUAL_COLUMNS } from './results/columns.js';
export type { ResultCounts } from './results/known-results.js';
export type { Incomplete, NewResultOptions } from './results/new-results.js';
