export { type BestOfNOptions, type BestOfNResult, bestOfN } from './best-of-n.js';
export { type CalibrateOptions, type Calibration, calibrate } from './calibrate.js';
export { generate, type StepStream, stream } from './decode/generate.js';
export type { Generation, Step, StepCandidate } from './decode/generation.js';
export type { GenerateOptions, SamplingOptions } from './decode/options.js';
export type { CustomFeatures, Features } from './head/features.js';
export type { RewardedText } from './head/fit.js';
export type { NgramFeatures } from './head/ngrams.js';
export type { Objective, StoredValueHead } from './head/stored-head.js';
export { type RewardedResponse, type TrainValueHeadOptions, trainValueHead, type ValueHeadFit } from './head/train.js';
export { ValueHead } from './head/value-head.js';
export type { Candidate, Decoder, LanguageModel } from './language-model.js';
export type { Message, Prompt, PromptFields } from './prompt.js';
export { type StepDistribution, type StepOptions, stepDistribution } from './step/distribution.js';
export {
  anyGate,
  denseGate,
  entropyGate,
  entropyJumpGate,
  firstTokensGate,
  type Gate,
  type GateState,
  type RateGateOptions,
  randomGate,
  rateGate,
} from './step/gates.js';
export { fromReward } from './value/from-reward.js';
export { type RolloutOptions, rollout } from './value/rollout.js';
export type { Reward, Scores, TextContext, ValueModel, ValueQuery } from './value/scores.js';
export { countWord } from './value/words/matcher.js';
export { type WordValueOptions, wordValue } from './value/words/word-value.js';
