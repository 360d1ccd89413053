export { eegResultToHtml } from './eeg/to-html.js';
export { type EegPredictions, eegPredictionsToText, eegResultToText } from './eeg/to-text.js';
export type { EegResult } from './eeg/wording.js';
export { estimateResultToHtml, estimateResultToText } from './evals/estimate.js';
export { failuresResultToHtml, failuresResultToText } from './evals/failures.js';
export { mapResultToHtml, mapResultToText } from './evals/map.js';
export { placeResultToHtml, placeResultToText } from './evals/place.js';
export { probesResultToHtml, probesResultToText } from './evals/probes.js';
export type {
  CouplingResult,
  EstimateResult,
  FailuresResult,
  MapResult,
  PlaceResult,
  ProbesResult,
  ShiftResult,
} from './evals/result.js';
export { couplingResultToHtml, couplingResultToText, shiftResultToHtml, shiftResultToText } from './evals/shift.js';
export { auditResultToHtml } from './fairness/audit-to-html.js';
export { auditResultToText } from './fairness/audit-to-text.js';
export { fairFitResultToHtml } from './fairness/fit-to-html.js';
export { fairFitResultToText } from './fairness/fit-to-text.js';
export type { AuditResult, FairFitResult, FairnessExtras } from './fairness/result.js';
export { agreementResultToHtml, agreementResultToText } from './leaderboard/agreement.js';
export { recoveryResultToHtml, recoveryResultToText } from './leaderboard/recovery.js';
export type { AgreementResult, FilteredRows, RankResult, RecoveryResult, VoteBoard } from './leaderboard/result.js';
export { rankResultToHtml } from './leaderboard/to-html.js';
export { rankResultToText } from './leaderboard/to-text.js';
export { exclusionMapToSvg } from './nash/exclusion-map.js';
export type { NashResult } from './nash/result.js';
export { nashResultToHtml } from './nash/to-html.js';
export { nashResultToText } from './nash/to-text.js';
export type { NoisyGapResult, RobustFitResult } from './noisy/result.js';
export { noisyGapResultToHtml, robustFitResultToHtml } from './noisy/to-html.js';
export { noisyGapResultToText, robustFitResultToText } from './noisy/to-text.js';
export type { PageOptions } from './page.js';
export type { FairChoice } from './rashomon/fair-choice.js';
export type { ListedTree, RashomonResult, VoteSummary } from './rashomon/result.js';
export { rashomonResultToHtml } from './rashomon/to-html.js';
export { rashomonResultToText } from './rashomon/to-text.js';
export { type RacingRun, racingRunsToSvg } from './rollouts/racing-runs.js';
export type { LogReading, RolloutsResult } from './rollouts/result.js';
export { rolloutsResultToHtml } from './rollouts/to-html.js';
export { rolloutsResultToText } from './rollouts/to-text.js';
export { type LearningCurve, learningCurvesToSvg } from './rotations/learning-curves.js';
export { rotationsResultToHtml } from './rotations/to-html.js';
export { rotationsResultToText } from './rotations/to-text.js';
export type { RotationsResult } from './rotations/wording.js';
export { notableCandidates, type SteeringResult, steeringSummary, type WordUses } from './steering/result.js';
export { steeringResultToHtml } from './steering/to-html.js';
export { type SteeringTextOptions, steeringStepsToText } from './steering/to-text.js';
export type { TrainingRun } from './training/summary.js';
export { trainingResultToHtml } from './training/to-html.js';
export { trainingResultToText } from './training/to-text.js';
export type { TreeResult } from './tree/result.js';
export { treeToDot } from './tree/to-dot.js';
export { treeResultToHtml } from './tree/to-html.js';
export { treeToSvg } from './tree/to-svg.js';
export { treeResultToText } from './tree/to-text.js';
export type { TuneResult } from './tune/result.js';
export { tuneResultToHtml } from './tune/to-html.js';
export { tuneResultToText } from './tune/to-text.js';
