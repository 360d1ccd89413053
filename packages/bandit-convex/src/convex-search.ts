import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, freeze, quote } from '@theoremkit/core/internal';
import { advance, reconsider } from './advance.js';
import { measurementProblem } from './measurement.js';
import { IN_FLIGHT, resolveSettings, SEARCH_RULES, type SearchOptions } from './options.js';
import { countAnswers, findTrial, isAnswered, type Queue, shuffler } from './queue.js';
import { resultOf, type SearchResult } from './result.js';
import { type Experiment, RUN_RULES, type RunOptions, type RunResult, runSearch } from './run.js';
import { initialState, type Problem, problemOf, type State } from './state.js';
import { readSearch, type StoredConvexSearch, writeSearch } from './stored-search.js';

/** One measurement to make, at the setting `x`. */
export interface Trial {
  readonly id: number;
  readonly x: number;
}

/**
 * Finds the best setting of one knob from noisy measurements, and proves it. Every setting bets against being the
 * best, and is ruled out once it has multiplied its wealth by 1 / (1 − confidence).
 *
 * @example
 * const search = new ConvexSearch({ domain: [1, 64], step: 1, tolerance: 2 });
 * for (let trials; (trials = search.ask()).length > 0; ) for (const { id, x } of trials) search.tell(id, measure(x));
 */
export class ConvexSearch {
  readonly #problem: Problem;
  readonly #orderOf: ReturnType<typeof shuffler>;
  #state: State;
  #queue: Queue = { firstId: 0, comparisons: [] };

  constructor(options: SearchOptions) {
    const settings = resolveSettings(options);
    freeze(settings);
    this.#problem = problemOf(settings);
    this.#orderOf = shuffler(settings.seed);
    this.#state = initialState(this.#problem);
  }

  /**
   * A search that goes on exactly as the saved one would have. `changes` can give it another budget or tolerance,
   * also after `located` or `budget`: the evidence so far still counts, and the confidence is not spent again.
   * @throws TheoremkitError with the code `INVALID_FORMAT` or `NEWER_VERSION`.
   */
  static fromJSON(stored: unknown, changes: Pick<SearchOptions, 'tolerance' | 'maxSamples'> = {}): ConvexSearch {
    checkOptions(changes, { tolerance: SEARCH_RULES.tolerance, maxSamples: SEARCH_RULES.maxSamples });
    const { options, state, queue } = readSearch(stored);
    const { tolerance = options.tolerance, maxSamples = options.maxSamples } = changes;
    const search = new ConvexSearch({ ...options, tolerance, maxSamples });
    search.#state = state;
    search.#queue = queue;
    if (tolerance !== options.tolerance) reconsider(state, search.#problem);
    search.#settle();
    return search;
  }

  /**
   * The trials that have no value yet, in the order to start them. New ones are added until there are at least
   * `count`, if the budget allows. Empty once the search has stopped.
   */
  ask(count = 1): Trial[] {
    checkValue('count', count, IN_FLIGHT);
    const trials: Trial[] = [];
    if (this.#state.verdict) return trials;
    const { comparisons } = this.#queue;
    for (let i = 0, id = this.#queue.firstId; ; i++) {
      if (i === comparisons.length && (trials.length >= count || !this.#addComparison(id))) return trials;
      const { round, order, values } = comparisons[i];
      for (const probe of order) {
        if (values[probe] === null) trials.push({ id, x: round.probes[probe] });
        id++;
      }
    }
  }

  /**
   * Takes the value of a trial. Trials can be answered in any order, but each must be: for one that failed, tell a penalty.
   * @throws TheoremkitError with the code `INVALID_DATA` for a wrong id or value. The search is then unchanged.
   */
  tell(id: number, value: number): void {
    const trial = findTrial(this.#queue, id);
    if (trial?.values[trial.probe] !== null) {
      const isRepeat = trial !== undefined || (Number.isInteger(id) && id >= 0 && id < this.#queue.firstId);
      const problem = isRepeat ? 'has a value already' : 'has not been asked for';
      throw new TheoremkitError('INVALID_DATA', `Trial ${quote(id)} ${problem}.`);
    }
    const problem = measurementProblem(trial.x, value, this.#problem.settings.noise);
    if (problem) throw new TheoremkitError('INVALID_DATA', problem);
    trial.values[trial.probe] = value;
    this.#settle();
  }

  /** Asks, measures and tells until the search stops. */
  run(experiment: Experiment, options: RunOptions = {}): Promise<RunResult> {
    return runSearch(this, experiment, options);
  }

  get result(): SearchResult {
    const { comparisons, firstId } = this.#queue;
    const isSpent = comparisons.length === 0 && !this.#canAfford(firstId);
    return resultOf(this.#state, this.#problem, countAnswers(this.#queue), isSpent);
  }

  toJSON(): StoredConvexSearch {
    return writeSearch(this.#problem.settings, this.#state, this.#queue);
  }

  #canAfford(asked: number): boolean {
    return asked + this.#state.round.probes.length <= (this.#problem.settings.maxSamples ?? Infinity);
  }

  #addComparison(asked: number): boolean {
    if (!this.#canAfford(asked)) return false;
    const { comparisons } = this.#queue;
    const { round } = this.#state;
    const order = this.#orderOf(this.#state.comparisons + comparisons.length, round.probes.length);
    comparisons.push({ round, order, values: round.probes.map(() => null) });
    return true;
  }

  /** In the order asked, never the order answered: where the value is a time, early answers are a biased sample. */
  #settle(): void {
    const queue = this.#queue;
    while (!this.#state.verdict && queue.comparisons.length > 0) {
      const { round, values } = queue.comparisons[0];
      if (!isAnswered(values)) return;
      queue.comparisons.shift();
      queue.firstId += values.length;
      const costs = this.#problem.settings.goal === 'maximize' ? values.map((value) => 0 - value) : values;
      advance(this.#state, this.#problem, round, costs);
    }
  }
}

/**
 * Runs a new {@link ConvexSearch} on `experiment`, which may be asynchronous.
 * @example const { x, interval } = await minimize(timeWithThreads, { domain: [1, 64], step: 1, tolerance: 2 });
 */
export async function minimize(experiment: Experiment, options: SearchOptions & RunOptions): Promise<RunResult> {
  checkOptions(options, { ...SEARCH_RULES, ...RUN_RULES });
  const { concurrency, signal, timeLimitMs, onProgress, onSample, ...searchOptions } = options;
  return new ConvexSearch(searchOptions).run(experiment, { concurrency, signal, timeLimitMs, onProgress, onSample });
}
