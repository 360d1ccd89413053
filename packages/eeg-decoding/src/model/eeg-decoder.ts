import { type Label, toMatrix } from '@theoremkit/core';
import { damaged, freeze } from '@theoremkit/core/internal/model';
import { softmax } from '@theoremkit/core/internal/numeric';
import { formatQuantity, plural, printable, quoteList } from '@theoremkit/core/internal/text';
import { likeliest, logitsOf } from '../classify/linear.js';
import { featureMap } from '../decode/features.js';
import { about, checkRecordings, invalidData, type Recording } from '../recording.js';
import { surveyChannels } from '../study/dead-channels.js';
import { type Entry, entryOf } from '../study/entries.js';
import { checkUnit, fingerprintOf } from '../study/fingerprint.js';
import { chosenEvents, lengthOf } from '../study/pieces.js';
import { bySession, recenter } from '../study/recenter.js';
import { loadSignals, type Recipe, samplesFor } from '../study/recipe.js';
import { type Cut, Cutter } from '../study/windows.js';
import { readStored, type StoredDecoder } from './stored-decoder.js';

export interface WindowPrediction {
  /** Its recording's place among those given. */
  readonly recording: number;
  /** In seconds from the first sample. */
  readonly start: number;
  /** `null` for a window with flat, missing or bad samples. */
  readonly label: Label | null;
  /** In the order of `classes`. They rank windows, but are too sure of themselves on a new person. */
  readonly probabilities: readonly number[] | null;
}

/** Labels the windows of new recordings. `fitDecoder` makes one. */
export class EegDecoder {
  readonly target: string;
  readonly classes: readonly Label[];
  readonly settings: Recipe;
  readonly #stored: StoredDecoder;

  private constructor(stored: StoredDecoder) {
    freeze(stored);
    this.#stored = stored;
    this.target = stored.target;
    this.classes = stored.classes;
    this.settings = stored.settings;
    Object.freeze(this);
  }

  /** Opens what {@link EegDecoder.toJSON} gave, as an object or as text. */
  static fromJSON(json: unknown): EegDecoder {
    return new EegDecoder(readStored(json));
  }

  /**
   * A label for each window. A decoder of events takes the windows within the events of its classes, if there are any.
   * A re-centred one needs all of a session's recordings at once, with states mixed as they were in training.
   */
  predict(recordings: Recording | readonly Recording[]): WindowPrediction[] {
    const list = (Array.isArray(recordings) ? recordings : [recordings]) as readonly Recording[];
    checkRecordings(list);
    const { settings, classes, spatial, weights, intercepts } = this.#stored;
    const features = featureMap(settings, spatial.map(toMatrix));
    const classifier = { weights: weights.map((row) => Float64Array.from(row)), intercepts };
    const [cutter, row] = [new Cutter(settings), new Float32Array(features.length)];
    const items = list.map((recording, index) => ({ entry: entryOf(recording, index), index }));

    const batches = settings.recenter ? bySession(items) : items.map((item) => [item]);
    const predictions = batches.flatMap((batch) => {
      const cuts = batch.map(({ entry }) => about(entry.name, () => this.#cut(entry, cutter)));
      if (settings.recenter) this.#recenter(batch[0].entry, cuts);
      return batch.flatMap(({ index }, b) =>
        cuts[b].map(({ start, values }): WindowPrediction => {
          const place = { recording: index, start: start / settings.sampleRate };
          if (!values) return { ...place, label: null, probabilities: null };
          features.write(values, row);
          const logits = logitsOf(classifier, row);
          // Whether spatial filters are singular, or weights overflow, shows only in use.
          if (!logits.every(Number.isFinite)) throw damaged('spatial and weights', 'such that scores are finite');
          return { ...place, label: classes[likeliest(logits)], probabilities: [...softmax(logits)] };
        }),
      );
    });
    return predictions.sort((a, b) => a.recording - b.recording);
  }

  #cut({ recording }: Entry, cutter: Cutter): Cut[] {
    const { settings, target, classes, amplitude } = this.#stored;
    const signals = loadSignals(recording);
    const samples = samplesFor(settings, signals, "the decoder's training");
    if (!settings.recenter)
      checkUnit(fingerprintOf(samples, settings.sampleRate).amplitude, amplitude, "the decoder's training");
    const events =
      target === 'events' ? chosenEvents(signals, classes, settings.eventSeconds, settings.windowSeconds) : [];
    const cuts = cutter.cut(signals, samples, events.length > 0 ? events : [{ from: 0, to: lengthOf(signals) }]).flat();
    if (cuts.length === 0)
      throw invalidData(
        `It has no stretch as long as the decoder's window of ${formatQuantity(settings.windowSeconds)} s.`,
      );
    const { dead } = surveyChannels(samples, settings.channels, settings.sampleRate);
    if (dead.length > 0 && cuts.every(({ values }) => !values)) {
      throw invalidData(
        `The decoder needs ${quoteList(dead)}, which ${dead.length > 1 ? 'are' : 'is'} flat or missing here. To train one without, use \`ignore\`.`,
      );
    }
    return cuts;
  }

  #recenter({ name }: Entry, cuts: readonly Cut[][]): void {
    if (this.target !== 'events' && cuts.length === 1) {
      throw invalidData(
        `${name} is alone in its session, so re-centring would take out its state. Give the session's other recordings too, with the same subject and session.`,
      );
    }
    const session = cuts.flat().flatMap(({ values }) => (values ? [values] : []));
    if (session.length > 0) recenter(session, this.settings);
  }

  toString(): string {
    const { method, channels, sampleRate, windowSeconds, recenter } = this.settings;
    const signal = `${plural(channels.length, 'channel')} at ${formatQuantity(sampleRate)} Hz, windows of ${formatQuantity(windowSeconds)} s`;
    return `Decoder of ${printable(this.target)} (${quoteList(this.classes)}): ${method}${recenter ? ', re-centred' : ''}, ${signal}`;
  }

  toJSON(): StoredDecoder {
    return this.#stored;
  }
}
