// Reward-guided decoding, as in ARGS (Khanov et al. 2024): the reward of a prefix is its value. One batch of k texts.
import { checkValue, rule } from '@theoremkit/core/internal/options';
import { pickPrompt } from '../prompt.js';
import { type Reward, scoreTexts, type ValueModel } from './scores.js';

const rewards = new WeakMap<ValueModel, Reward>();

/**
 * Values each candidate by the reward of the unfinished text. That suits a reward which half a text already shows,
 * such as tone or topic. A batch has up to `topK` texts, and up to 7 earlier ones that are checked for a veto.
 * @example fromReward((texts, { prompt }) => sentiment(texts.map((text) => prompt + text)));
 */
export function fromReward(reward: Reward): ValueModel {
  checkValue('reward', reward, rule.callback);
  const value: ValueModel = (query) => scoreTexts(reward, query.texts, { ...pickPrompt(query), signal: query.signal });
  rewards.set(value, reward);
  return value;
}

/** The reward behind a value model of {@link fromReward}. It reads only text, so one batch can span several steps. */
export function rewardOf(value: ValueModel): Reward | undefined {
  return rewards.get(value);
}
