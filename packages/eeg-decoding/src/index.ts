export type { ChannelOptions } from './channels.js';
export { evaluateDecoder } from './evaluate/evaluate-decoder.js';
export type { DecoderEvaluation, SubjectScore, Verdict } from './evaluate/result.js';
export { type BrainVisionFiles, brainVisionFileNames, parseBrainVision } from './formats/brainvision.js';
export type { Bytes } from './formats/bytes.js';
export { parseEdf } from './formats/edf.js';
export { type NpyOptions, parseNpy } from './formats/npy.js';
export { EegDecoder, type WindowPrediction } from './model/eeg-decoder.js';
export { type DecoderFit, fitDecoder } from './model/fit-decoder.js';
export type { StoredDecoder } from './model/stored-decoder.js';
export type { DecodingProgress, EvaluateDecoderOptions, FitDecoderOptions, Measure, Method, Split } from './options.js';
export {
  type EegEvent,
  identityOf,
  type ParsedSignals,
  type Recording,
  type RecordingLabels,
  type Signals,
} from './recording.js';
export { type BandPassOptions, bandPass } from './signal/band-pass.js';
export type { Band } from './signal/bands.js';
export { type BandPowerOptions, bandPower } from './signal/welch.js';
export type { Recipe } from './study/recipe.js';
export type { Spectra } from './study/spectra.js';
