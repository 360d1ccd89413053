import { checkOptions } from '@theoremkit/core/internal/options';
import { formatQuantity, quote } from '@theoremkit/core/internal/text';
import { CHANNEL_RULES, type ChannelOptions, chooseChannels } from '../channels.js';
import type { EegEvent, ParsedSignals } from '../recording.js';
import { type Bytes, invalidFile, microvoltsIn, toBytes, viewOf } from './bytes.js';
import { isAnnotations, readAnnotations } from './edf-annotations.js';
import { type EdfHeader, type EdfSignal, readEdfHeader } from './edf-header.js';

/**
 * Reads EDF, EDF+, BDF or BDF+, in microvolts. Annotations and BioSemi's trigger codes become events. The header's
 * fields on the patient are never read.
 * @throws TheoremkitError if the file's size contradicts its header, or the chosen channels differ in rate.
 */
export function parseEdf(file: Bytes, options: ChannelOptions = {}): ParsedSignals {
  checkOptions(options, CHANNEL_RULES);
  const bytes = toBytes(file);
  const header = readEdfHeader(bytes);
  const all = header.signals.filter((signal) => !isAnnotations(signal));
  const isVoltage = (i: number): boolean => microvoltsIn(all[i].unit) !== undefined;
  const { chosen, leftOut, ignored } = chooseChannels(
    all.map(({ name }) => name),
    options,
    isVoltage,
  );
  const signals = chosen.map((i) => all[i]);
  const rateOf = ({ count }: EdfSignal): number => count / header.recordSeconds;
  const odd = signals.find(({ count }) => count !== signals[0].count);
  if (odd) {
    const [first, other] = [signals[0], odd].map((one) => `${quote(one.name)} has ${formatQuantity(rateOf(one))} Hz`);
    throw invalidFile(
      `The channels differ in rate: ${first} and ${other}. Choose those of one rate with \`channels\` or \`ignore\`.`,
    );
  }
  const sampleRate = rateOf(signals[0]);
  const { events, gaps } = readAnnotations(bytes, header, sampleRate);
  const status = header.sampleBytes === 3 && all.find(({ name }) => name === 'Status');
  return {
    channels: signals.map(({ name }) => name),
    sampleRate,
    signals: signals.map((signal) => readSignal(bytes, header, signal, ...calibration(signal))),
    events: status ? events.concat(triggers(readSignal(bytes, header, status, 1, 0), rateOf(status))) : events,
    gaps,
    leftOut,
    ignored,
  };
}

/** The line that takes the digital range to the physical one. */
function calibration({ name, unit, ranges: [low, high, digitalLow, digitalHigh] }: EdfSignal): [number, number] {
  const gain = (high - low) / (digitalHigh - digitalLow);
  if (!Number.isFinite(gain) || gain === 0) {
    throw invalidFile(`The header gives ${quote(name)} no usable range of values. Leave it out with \`ignore\`.`);
  }
  const scale = microvoltsIn(unit) ?? 1;
  return [scale * gain, scale * (low - gain * digitalLow)];
}

function readSignal(
  bytes: Uint8Array,
  header: EdfHeader,
  { count, offset }: EdfSignal,
  gain: number,
  zero: number,
): Float32Array | Float64Array {
  const { records, headerBytes, recordBytes, sampleBytes } = header;
  const view = viewOf(bytes);
  // 16 bits lose nothing that matters as 32-bit floats, but 24 with a large offset would.
  const samples = new (sampleBytes === 2 ? Float32Array : Float64Array)(records * count);
  for (let record = 0, t = 0; record < records; record++) {
    let at = headerBytes + record * recordBytes + offset;
    const end = t + count;
    if (sampleBytes === 2) for (; t < end; t++, at += 2) samples[t] = zero + gain * view.getInt16(at, true);
    else
      for (; t < end; t++, at += 3)
        samples[t] = zero + gain * (view.getUint16(at, true) | (view.getInt8(at + 2) << 16));
  }
  return samples;
}

/** An event wherever the low 16 bits change to a code. The high ones are the amplifier's own state. */
function triggers(status: ArrayLike<number>, rate: number): EegEvent[] {
  const events: EegEvent[] = [];
  for (let t = 1; t < status.length; t++) {
    const code = status[t] & 0xffff;
    if (code !== 0 && code !== (status[t - 1] & 0xffff))
      events.push({ label: String(code), start: t / rate, duration: 0 });
  }
  return events;
}
