import { TheoremkitError } from '@theoremkit/core';
import type { OptionRules } from '@theoremkit/core/internal/options';
import { rule } from '@theoremkit/core/internal/options';
import { quote, quoteList } from '@theoremkit/core/internal/text';
import { invalidData } from './recording.js';

export interface ChannelOptions {
  /** The channels to use, in this order. Default: all but heart, eye, muscle, trigger and other sensors. */
  channels?: readonly string[];
  /** More channels to leave out. */
  ignore?: readonly string[];
}

export const CHANNEL_RULES: OptionRules<ChannelOptions> = { channels: rule.texts, ignore: rule.texts };

const NOT_EEG =
  /e[ck]g|eog|emg|^(status|trig(gers?)?|sti(m(ulus)?)?|markers?|mk|events?|annotations?|resp(iration)?|temp|sao2|spo2|pulse|pleth?|ppg|gsr|eda|photic|erg|[lr]oc|(acc(el)?|gyro?)[ _]?[xyz]?|time(stamps?)?|samples?|index|counter)(?![a-z])/i;
/** Four electrodes of the 10-20 system were renamed in the 10-10 system. */
const RENAMED = new Map(Object.entries({ t3: 't7', t4: 't8', t5: 'p7', t6: 'p8' }));

/** The same text for `EEG Fp1-REF`, `FP1` and `Fp1.`. */
export function channelKey(name: string): string {
  const key = name
    .trim()
    .toLowerCase()
    .replace(/^eeg[ ._-]+(?=.)|-ref$|\.+$/g, '');
  return RENAMED.get(key) ?? key;
}

/** The indices of the channels to use, and the names of those left out for not being EEG, or by `ignore`. */
export function chooseChannels(
  names: readonly string[],
  { channels, ignore = [] }: ChannelOptions,
  isVoltage: (index: number) => boolean = () => true,
): { chosen: number[]; leftOut: string[]; ignored: string[] } {
  if (names.length === 0) throw invalidData('It has no channels.');
  const keys = names.map(channelKey);
  const ignored = new Set(ignore.map(channelKey));
  const isEeg = (i: number): boolean => isVoltage(i) && !NOT_EEG.test(names[i].trim());
  const wanted = channels?.filter((name) => !ignored.has(channelKey(name)));
  const missing = wanted?.filter((name) => !keys.includes(channelKey(name))) ?? [];
  if (missing.length > 0) {
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `There is no channel ${quoteList(missing)}. The channels are ${quoteList(names)}. To train without one, name it in \`ignore\`.`,
    );
  }
  const chosen =
    wanted?.map((name) => keys.indexOf(channelKey(name))) ??
    [...keys.keys()].filter((i) => isEeg(i) && !ignored.has(keys[i]));
  if (chosen.length === 0)
    throw invalidData(`No EEG channel is left of ${quoteList(names)}. Name some in \`channels\`.`);
  const [last, seen] = [new Map(keys.map((key, i) => [key, i])), new Set<number>()];
  const twice = chosen.find((i, at) => last.get(keys[i]) !== i || seen.add(i).size === at);
  if (twice !== undefined) {
    throw invalidData(`The channel ${quote(names[twice])} is there twice. Leave it out with \`ignore\`.`);
  }
  return {
    chosen,
    leftOut: channels ? [] : names.filter((_, i) => !isEeg(i)),
    ignored: names.filter((_, i) => ignored.has(keys[i])),
  };
}

/** A misspelt name would leave its channel in. Only one of a study's recordings need have each. */
export function checkIgnored(names: readonly string[], { ignore = [] }: ChannelOptions): void {
  const keys = new Set(names.map(channelKey));
  const unknown = ignore.filter((name) => !keys.has(channelKey(name)));
  if (unknown.length === 0) return;
  throw new TheoremkitError(
    'UNKNOWN_COLUMN',
    `\`ignore\` names ${quoteList(unknown)}, which no recording has. The channels are ${quoteList(names)}.`,
  );
}
