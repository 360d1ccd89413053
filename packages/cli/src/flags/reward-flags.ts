import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TheoremkitError } from '@theoremkit/core';
import type { GenerateOptions, Reward, ValueModel } from '@theoremkit/sia-steering';
import type { ServerModel } from '@theoremkit/sia-steering/server';
import { type Command, InvalidArgumentError } from 'commander';
import { splitList } from './values.js';

export interface RewardFlags {
  reward?: string;
  favor?: string[];
  avoid?: string[];
}

/** Options for `stream` on a model: the `value`, and the settings under which it works well. */
export type Steering = (model: ServerModel) => GenerateOptions;

/** Usual for chat. At 1, a small model strays. */
export const CHAT_SAMPLING: GenerateOptions = { temperature: 0.7, repetitionPenalty: 0.3 };
/** An avoided word needs others beside it. Only llama-server can add a favoured one, which elsewhere must be among them. */
const CANDIDATES = { reward: 10, words: 40, favorElsewhere: 500 };
/** Those of Chinese, Japanese and Arabic. */
const OTHER_COMMAS = /[，、،]/g;

export function addRewardFlags(command: Command): Command {
  const words = (text: string, earlier: string[] = []): string[] => {
    const listed = splitList(text.replace(OTHER_COMMAS, ','));
    if (listed.length === 0) throw new InvalidArgumentError('It needs a word.');
    return [...new Set([...earlier, ...listed])];
  };
  return command
    .option('--favor <words>', 'words or phrases to work in, with commas between them', words)
    .option('--avoid <words>', 'words or phrases that must not appear, in any case', words)
    .option('--reward <module>', 'a JavaScript file whose default export maps (texts, { prompt }) to scores');
}

/** What the flags steer by, or `undefined` if none of them is given. */
export async function readSteering(flags: RewardFlags, loaded?: Reward): Promise<Steering | undefined> {
  const { reward, favor, avoid } = flags;
  const { denseGate, fromReward, wordValue } = await import('@theoremkit/sia-steering');
  const own = reward === undefined ? undefined : fromReward(loaded ?? (await loadReward(reward)));
  // What is to be steered often comes just where the model is sure, which an entropy gate would pass over.
  const everywhere = { ...CHAT_SAMPLING, gate: denseGate() };
  if (!favor && !avoid) return own && (() => ({ ...everywhere, value: own, topK: CANDIDATES.reward }));

  // Slips in the words are caught before any server is asked.
  wordValue({ favor, avoid });
  return (model) => {
    const words = wordValue({ favor, avoid, model });
    const value = own ? sumOf(own, words) : words;
    const topK = CANDIDATES[own ? 'reward' : favor && model.kind !== 'llama.cpp' ? 'favorElsewhere' : 'words'];
    return { ...everywhere, value, topK: Math.min(topK, model.mostCandidates) };
  };
}

function sumOf(own: ValueModel, words: ValueModel): ValueModel {
  const sum: ValueModel = async (query) => {
    const [first, second] = [await own(query), await words(query)];
    return Array.from(first, (value, i) => value + second[i]);
  };
  return Object.assign(sum, { propose: words.propose });
}

export function loadReward(path: string): Promise<Reward> {
  return loadFunction('reward', path, '(texts) => texts.map((text) => -text.length)');
}

/** The default export of the module that the flag `name` gives. */
export async function loadFunction<Loaded>(name: string, path: string, example: string): Promise<Loaded> {
  const loaded = await import(pathToFileURL(resolve(path)).href).catch((cause) => {
    const isMissing = cause?.code === 'ERR_MODULE_NOT_FOUND' && cause.url === pathToFileURL(resolve(path)).href;
    const reason = isMissing ? 'there is no such file.' : (cause?.message ?? cause);
    throw new TheoremkitError('FILE_ACCESS', `\`${name}\` cannot load ${path}: ${reason}`, { cause });
  });
  if (typeof loaded.default === 'function') return loaded.default;
  throw new TheoremkitError(
    'INVALID_OPTION',
    `\`${name}\` needs a module whose default export is a function, as in: export default ${example}. ${path} has none.`,
  );
}
