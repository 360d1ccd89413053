import { createRandom } from '@theoremkit/core';
import { completes, interrupt, type Watch } from '@theoremkit/core/internal/work';
import { Trainer } from '../decode/trainer.js';
import type { EegDecoder } from '../model/eeg-decoder.js';
import { fitStudy } from '../model/fit-decoder.js';
import type { DecodingProgress } from '../options.js';
import type { Study } from '../study/read-study.js';
import { recenter } from '../study/recenter.js';
import { type HeldOut, runFold } from './cross-validate.js';
import { type Exchangeable, shuffledLabels } from './permute.js';
import { pooledScore, poolingOf } from './scores.js';
import type { Fold } from './splits.js';
import { type Judging, scorePeople } from './summary.js';

/** Permutations share each fold's tangent vectors, in batches that start small so that a time limit keeps some. */
const BATCH = { first: 20, most: 100 };

/** The fitting of one evaluation, against its clock. Told to stop, it unwinds, so no half-fitted decoder is scored. */
export class Run {
  readonly #study: Study;
  readonly #folds: readonly Fold[];
  readonly #watch: Watch<DecodingProgress>;
  readonly #trainer: Trainer;
  #deadlineMs = Infinity;
  /** The part of the progress bar that the current fold's preparation fills. */
  #slot = { from: 0, width: 0 };

  constructor(study: Study, folds: readonly Fold[], watch: Watch<DecodingProgress>, willRefit = false) {
    this.#study = study;
    this.#folds = folds;
    this.#watch = watch;
    const most = willRefit ? study.windows.length : Math.max(0, ...folds.map(({ train }) => train.length));
    this.#trainer = new Trainer(study.recipe, study.classes.length, most, {
      shouldStop: () => this.#poll(),
      advance: (share) => this.#poll(this.#slot.from + share * this.#slot.width),
    });
  }

  #poll(fraction?: number): false {
    if (fraction !== undefined) this.#watch.update({ fraction });
    return this.#watch.shouldStop() || this.#watch.elapsedMs > this.#deadlineMs ? interrupt() : false;
  }

  recenter(sessions: readonly Float32Array[][]): void {
    this.#watch.update({ stage: 're-centring' });
    for (const [i, session] of sessions.entries()) {
      this.#poll(i / sessions.length);
      recenter(session, this.#study.recipe, () => this.#poll());
    }
    this.#watch.update({ stage: 'fitting' });
  }

  /** Fills one of `heldOuts` for each labelling, fold by fold, while the progress goes from `from` to `to`. */
  crossValidate(labellings: readonly (readonly number[])[], heldOuts: readonly HeldOut[], from = 0, to = 1): void {
    const width = (to - from) / this.#folds.length;
    for (const [f, fold] of this.#folds.entries()) {
      this.#slot = { from: from + f * width, width: width / labellings.length };
      this.#poll(this.#slot.from);
      let done = 0;
      for (const outcome of runFold(this.#study, fold, this.#trainer, labellings)) {
        for (const [t, logits] of outcome?.logits.entries() ?? []) heldOuts[done][fold.test[t]] = logits;
        if (++done < labellings.length) this.#poll(this.#slot.from + done * this.#slot.width);
      }
    }
  }

  refit(target: string): EegDecoder | null {
    let model: EegDecoder | null = null;
    this.#slot = { from: 0, width: 1 };
    completes(() => {
      model = fitStudy(this.#study, target, this.#trainer);
    });
    return model;
  }

  /** The scores of up to `count` refits with shuffled labels. */
  permute(count: number, units: Exchangeable, { measure, seed }: Judging, deadlineMs: number): (number | null)[] {
    const study = this.#study;
    const random = createRandom(seed).stream('permutations');
    const scores: (number | null)[] = [];
    this.#deadlineMs = deadlineMs;
    this.#watch.update({ stage: 'permuting' });
    completes(() => {
      while (scores.length < count) {
        const done = scores.length;
        const batch = Math.max(BATCH.first, Math.min(BATCH.most, 2 * done));
        // Other methods share nothing, and a batch's scores would only take memory.
        const length = study.recipe.method === 'tangent' ? Math.min(count - done, batch) : 1;
        const labellings = Array.from({ length }, () => shuffledLabels(study.labels, units, random));
        const heldOuts = labellings.map((): HeldOut => []);
        this.crossValidate(labellings, heldOuts, done / count, (done + length) / count);
        for (const [i, labels] of labellings.entries()) {
          const people = scorePeople(study, labels, heldOuts[i], measure === 'auc');
          scores.push(pooledScore(poolingOf(people, study.classes.length), measure));
        }
      }
    });
    return scores;
  }
}
