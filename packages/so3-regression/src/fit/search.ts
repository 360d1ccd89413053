// Chooses the class, bandwidth and penalty on held-out rows. Bases are taken in order of size. A costly one is fitted only
// if its class is still gaining, or if the residuals of the best so far depend on its functions. So a degree that adds
// nothing does not hide a higher one, as under cubic symmetry, where the first is 4.
import { axpy, type Matrix } from '@theoremkit/core';
import { completes, type Poll, pollOf, type Watch } from '@theoremkit/core/internal/work';
import { type Block, blocksOf } from '../basis/blocks.js';
import { evaluate } from '../basis/expansion.js';
import { contains, isLooser, type Shape } from '../basis/shape.js';
import { mean, type Sample, slice, take } from '../sample.js';
import { dualRidge, gramOf, primalRidge, project, requireUniform, type Solver } from './estimators.js';
import { laddersOf, type Rung } from './ladders.js';
import { EXACT, isTied, type Loss, lossOf, SLIGHT } from './losses.js';
import type { Settings } from './options.js';
import { shapesWithSignal } from './residual-test.js';
import { MOST_SHUFFLED_ROWS } from './shuffle-test.js';
import type { Split } from './split.js';

/** A model fitted to the training rows, and its loss on the held-out ones. */
export interface Fit extends Rung {
  readonly weights: Float64Array;
  /** λ for each row. `null` for projection and the constant. */
  readonly rate: number | null;
  readonly loss: Loss;
}

interface Class {
  readonly ladder: readonly Rung[];
  readonly fits: Fit[];
  gram?: Matrix;
}

const RATES = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1];
/** A basis is always fitted below the first Np², and the first of its class below the second. */
const [CHEAP, AFFORDABLE] = [2e8, 4e9];
/** Up to this size every penalty is tried. Beyond it, the search walks downhill from the class's last. */
const MOST_SWEPT = 300;
/** The chance of exceeding one standard error. */
const ONE_ERROR = 0.16;
const LEAST_GAIN = 0.02;
const LEAST_TESTED_ROWS = 5000;
const UNTESTED = { size: 0, signals: [] };

export class Search {
  readonly constant: Fit;
  readonly fits: Fit[] = [];
  /** In order of size. */
  readonly rungs: readonly Rung[];
  readonly heldOut: Sample;
  readonly isSeries: boolean;
  best: Fit;
  readonly #all: Sample;
  readonly #predictions: Float64Array[] = [];
  readonly #training: Sample;
  readonly #settings: Settings;
  readonly #classes: readonly Class[];
  readonly #shift: number;
  #bestGram: Matrix | undefined;
  /** What the best model's residuals depend on, among the bases up to this size. */
  #tested: { size: number; signals: readonly Shape[] } = UNTESTED;
  #poll: Poll | undefined;

  constructor({ sample, cut, kind }: Split, settings: Settings) {
    const isSeries = kind !== 'random';
    [this.#all, this.#training, this.heldOut] = [sample, slice(sample, 0, cut), slice(sample, cut, sample.count)];
    [this.isSeries, this.#settings, this.#shift] = [isSeries, settings, mean(this.#training.targets)];
    this.#classes = laddersOf(sample.bodies, sample.count, settings).map((ladder) => ({ ladder, fits: [] }));
    this.rungs = this.#classes.flatMap(({ ladder }) => ladder).sort((a, b) => a.basisSize - b.basisSize);
    this.best = this.constant = {
      ...{ invariant: true, bodyOrder: 0, bandwidth: 0, basisSize: 1, isTooLarge: false, isTestable: true },
      ...{
        weights: Float64Array.of(this.#shift),
        rate: null,
        loss: lossOf(this.heldOut.targets, this.#shift, isSeries),
      },
    };
  }

  /** Progress runs over this part of the whole. */
  run(watch: Watch<unknown>, from: number, to: number): this {
    this.#poll = pollOf(() => watch.shouldStop());
    completes(() => {
      for (const [k, rung] of this.rungs.entries()) {
        watch.update({ fraction: from + (to - from) * (k / this.rungs.length) ** 2 });
        const own = this.#classes.find(({ ladder }) => ladder.includes(rung)) as Class;
        if (rung.isTooLarge || !this.#isWorthFitting(rung, own)) continue;
        this.#poll?.();
        this.#fit(rung, own);
        watch.report();
      }
    });
    return this;
  }

  /**
   * Moves `best` from the least loss to the smallest model that ties with it (across classes, the one-standard-error
   * rule), or with no clear lead to the constant. Independent training rows break a tie, if their residuals
   * depend on a rival's functions.
   */
  choose(hasLead: boolean): void {
    const { best: leader, constant } = this;
    const isOwnClass = (fit: Fit): boolean => isLooser(fit, leader) && isLooser(leader, fit);
    const tied = this.fits.filter(
      (fit) =>
        fit.loss.mean < constant.loss.mean &&
        isTied(fit.loss, leader.loss, constant.loss, isOwnClass(fit) ? null : ONE_ERROR),
    );
    this.#settleOn(hasLead || this.#settings.bandwidth ? (tied[0] ?? leader) : constant);
    const fuller = tied.find(
      (fit) =>
        fit.loss.mean < (1 - SLIGHT) * this.best.loss.mean && this.signals.some((signal) => contains(fit, signal)),
    );
    if (fuller && !this.isSeries) this.#settleOn(fuller);
  }

  #settleOn(fit: Fit): void {
    if (fit !== this.best) [this.best, this.#bestGram, this.#tested] = [fit, undefined, UNTESTED];
    if (this.rungs.length > 1) completes(() => this.#findSignals(Infinity));
  }

  /** The shapes outside the best model on which its residuals depend. */
  get signals(): readonly Shape[] {
    return this.#tested.signals;
  }

  /** Of few held-out rows, every model's at every penalty. Of many, the best model's. */
  predictions(): readonly Float64Array[] {
    if (this.#predictions.length > 0) return this.#predictions;
    return evaluate(blocksOf(this.#all.bodies, this.best), this.heldOut, [this.best.weights]);
  }

  /** The best model's weights from all rows. */
  refit(): Float64Array {
    const [{ rate, basisSize }, all, gram] = [this.best, this.#all, this.#bestGram];
    const blocks = blocksOf(all.bodies, this.best);
    if (basisSize === 1) return Float64Array.of(mean(all.targets));
    if (rate === null) return project(blocks, all);
    if (basisSize > all.count) return dualRidge(blocks, all)(rate * all.count);
    const whole = gramOf(blocks, gram ? this.heldOut : all, this.#shift);
    if (gram) axpy(1, gram.values, whole.values, whole.values);
    return primalRidge(whole, this.#shift)(rate * all.count);
  }

  #isWorthFitting(rung: Rung, { fits, ladder }: Class): boolean {
    const { best } = this;
    const work = this.#training.count * rung.basisSize ** 2;
    if (this.#settings.bandwidth || !this.fits[0] || work <= (rung === ladder[0] ? AFFORDABLE : CHEAP)) return true;
    if (this.#isExact()) return false;
    const [before, last] = [(fits.at(-2) ?? this.constant).loss.mean, (fits.at(-1) ?? this.constant).loss.mean];
    // Two more such gains must be enough to take the lead.
    if (last < (1 - LEAST_GAIN) * before && last * (last / before) ** 2 < best.loss.mean) return true;
    return this.#findSignals(rung.basisSize).some((signal) => {
      const tried = this.fits.filter((fit) => contains(fit, signal));
      if (!contains(rung, signal)) return false;
      return tried.length === 0 || (contains(rung, best) && !tried.some((fit) => contains(fit, best)));
    });
  }

  #isExact(): boolean {
    return this.best.loss.mean <= EXACT * this.constant.loss.mean;
  }

  #findSignals(needed: number): readonly Shape[] {
    const [{ best }, training, before] = [this, this.#training, this.#tested];
    if (needed <= before.size || this.#isExact()) return before.signals;
    // Looking ahead shares the Wigner matrices among bases, but is wasted if the best model changes.
    const size = 2.5 * needed;
    const outside = this.#classes.flatMap(({ ladder }) => {
      const [done, widest] = [before.size, size].map((most) =>
        ladder.findLast((rung) => rung.isTestable && rung.basisSize <= most),
      );
      // Terms of fewer bodies are in a lower class's ladder, if there is one.
      const isOwn = ({ bodyOrder }: Block): boolean => bodyOrder === widest?.bodyOrder || !!this.#settings.bodyOrder;
      const isNew = (block: Block): boolean => !contains(best, block) && !(done && contains(done, block));
      return widest ? blocksOf(training.bodies, widest).filter((block) => isOwn(block) && isNew(block)) : [];
    });
    const found = outside.length > 0 ? shapesWithSignal(outside, this.#residuals(), this.#poll) : [];
    this.#tested = { size, signals: [...before.signals, ...found] };
    return this.#tested.signals;
  }

  /** Of the best model. Among many training rows, every fourth shows any signal that is worth its functions. */
  #residuals(): Sample {
    const { count, bodies } = this.#training;
    const rows = Math.min(count, Math.max(LEAST_TESTED_ROWS, count >> 2));
    const taken = take(
      this.#training,
      new Int32Array(rows).map((_, i) => (i * count) / rows),
    );
    const [fitted] = evaluate(blocksOf(bodies, this.best), taken, [this.best.weights], this.#poll);
    return { ...taken, targets: axpy(-1, fitted, taken.targets) };
  }

  #fit(rung: Rung, own: Class): void {
    const [training, poll] = [this.#training, this.#poll];
    const blocks = blocksOf(training.bodies, rung);
    const isPrimal = this.#settings.method === 'ridge' && rung.basisSize <= training.count;
    own.gram = isPrimal ? gramOf(blocks, training, this.#shift, poll, own.gram) : undefined;
    const score = (rates: readonly (number | null)[], solve: Solver): Fit[] => {
      const weights = rates.map((rate) => {
        poll?.();
        return solve((rate ?? 0) * training.count);
      });
      return evaluate(blocks, this.heldOut, weights, poll).map((predictions, k) => {
        if (predictions.length <= MOST_SHUFFLED_ROWS) this.#predictions.push(predictions);
        const loss = lossOf(this.heldOut.targets, predictions, this.isSeries);
        return { ...rung, weights: weights[k], rate: rates[k], loss };
      });
    };
    const { method, rate, bandwidth } = this.#settings;
    let fit: Fit;
    if (method === 'projection') {
      requireUniform(blocks, this.#all, poll);
      [fit] = score([null], () => project(blocks, training, poll));
    } else {
      const solve = own.gram ? primalRidge(own.gram, this.#shift) : dualRidge(blocks, training, poll);
      const start = rung.basisSize > MOST_SWEPT ? (own.fits.at(-1)?.rate ?? 1e-2) : undefined;
      fit = bestRate((rates) => score(rates, solve), rate ? [rate] : RATES, start);
    }
    own.fits.push(fit);
    this.fits.push(fit);
    // One who gives a bandwidth has not asked for the constant.
    if (fit.loss.mean < this.best.loss.mean || (bandwidth && this.best === this.constant)) {
      [this.best, this.#bestGram, this.#tested] = [fit, own.gram, UNTESTED];
    }
  }
}

/** The best of all `rates` or, from a `start`, one that is better than its neighbours. */
function bestRate(score: (rates: readonly number[]) => Fit[], rates: readonly number[], start?: number): Fit {
  const fits: Fit[] = [];
  const near = (rate: number | null): number[] =>
    rates.filter(
      (other, k) => Math.abs(k - rates.indexOf(rate as number)) <= 1 && !fits.some((fit) => fit.rate === other),
    );
  for (let next = start ? near(start) : rates; next.length > 0; next = near(fits[0].rate)) {
    fits.push(...score(next));
    fits.sort((a, b) => a.loss.mean - b.loss.mean);
  }
  return fits[0];
}
