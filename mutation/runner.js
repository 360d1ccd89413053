// A Stryker plugin around its vitest runner. It tries only the mutants of the job, likeliest tests first.
import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { declareFactoryPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import { strykerPlugins as vitestPlugins } from '@stryker-mutator/vitest-runner';
import { readVerdicts, recordVerdict } from './verdicts.js';
import { WarmThread } from './warm-thread.js';
import { IDLE, processorMs, watch } from './watchdog.js';

export { strykerValidationSchema } from '@stryker-mutator/vitest-runner';

/**
 * @import { DryRunOptions, MutantRunOptions, TestRunner } from '@stryker-mutator/api/test-runner'
 * @typedef {{ id: string, ms: number }} Test
 * @typedef {Omit<import('./verdicts.js').Verdict, 'key' | 'trial'>} Outcome
 */

// In the sandbox, because Stryker restarts this process if a mutant takes it down.
const TESTS_FILE = 'tests.json';
const FIRST_BATCH_MS = 250;
const BATCH_GROWTH = 8;

/** @implements {TestRunner} */
class BatchRunner {
  thread = new WarmThread();
  /** Whether the loaded modules ran under a mutant as they loaded. */
  isTainted = false;

  /** @param {Required<TestRunner> & { ctx: import('vitest/node').Vitest }} vitest */
  constructor(vitest) {
    this.vitest = vitest;
    /** @type {import('./pass.js').Job} */
    this.job = JSON.parse(readFileSync(String(process.env.MUTATION_JOB), 'utf8'));
  }

  capabilities = () => this.vitest.capabilities();

  async init() {
    await this.vitest.init();
    Object.assign(this.vitest.ctx.projects[0].config, { pool: this.thread.name, poolRunner: this.thread });
  }

  async dispose() {
    await this.thread.discard();
    await this.vitest.dispose();
  }

  /** @param {DryRunOptions} options */
  async dryRun(options) {
    const [clockBefore, processorBefore] = [performance.now(), processorMs()];
    const result = await this.vitest.dryRun(options);
    // On a busy machine, the clock overstates what a test costs.
    const share = Math.min(1, (processorMs() - processorBefore) / (performance.now() - clockBefore));
    await this.thread.discard();
    if (result.status === DryRunStatus.Complete) {
      const passed = result.tests.filter(({ status }) => status === TestStatus.Success);
      writeFileSync(TESTS_FILE, JSON.stringify(passed.map(({ id, timeSpentMs }) => ({ id, ms: share * timeSpentMs }))));
    }
    return result;
  }

  /**
   * Stryker's own tally is not used, so it is told the same of every mutant.
   * @param {MutantRunOptions} options
   */
  async mutantRun(options) {
    const { fileName, location, replacement } = options.activeMutant;
    const { mutants, trial, verdictsPath, budgetMs } = this.job;
    const mutant = mutants.find(
      (own) =>
        fileName.replaceAll('\\', '/').endsWith(own.path) &&
        own.replacement === replacement &&
        isDeepStrictEqual(own.location, location),
    );
    const past = mutant ? readVerdicts(verdictsPath) : [];
    if (mutant && !past.some((verdict) => verdict.key === mutant.key && verdict.trial === trial)) {
      const batches = planBatches(coveringTests(options), mutant, past, budgetMs ?? Infinity);
      // What an earlier run left in a cache could hide a mutant, so the last word is had in a new thread.
      if (!budgetMs) await this.thread.discard();
      recordVerdict(verdictsPath, { key: mutant.key, trial, ...(await this.tryBatches(options, batches)) });
    }
    return /** @type {const} */ ({ status: MutantRunStatus.Survived, nrOfTests: 0 });
  }

  /**
   * A failure counts only if the same test then passes without the mutant.
   * @param {MutantRunOptions} options
   * @param {Test[][]} batches
   * @returns {Promise<Outcome>}
   */
  async tryBatches(options, batches) {
    const unmutated = { ...options, activeMutant: { ...options.activeMutant, id: 'none' } };
    for (const batch of batches) {
      const wasWarm = this.thread.isWarm;
      let outcome = await this.run(options, batch);
      if (outcome.status === 'survived') continue;
      // Only this mutant can have used up the hits or the processor time.
      if (outcome.status === 'timed out' && outcome.reason !== IDLE) return outcome;
      const failed = () => batch.filter(({ id }) => id === (outcome.test ?? id));
      const control = async () => (await this.run(unmutated, failed())).status === 'survived';
      if (outcome.test && (await control())) return outcome;

      // An earlier mutant may have left the thread in disorder.
      await this.thread.discard();
      if (wasWarm) outcome = await this.run(options, batch);
      if (outcome.status === 'survived') continue;
      await this.thread.discard();
      return (await control()) ? outcome : { status: 'survived', reason: 'its tests fail even without it' };
    }
    return { status: 'survived' };
  }

  /**
   * @param {MutantRunOptions} options
   * @param {Test[]} batch
   * @returns {Promise<Outcome>}
   */
  async run(options, batch) {
    const isStatic = options.mutantActivation === 'static';
    if (isStatic || this.isTainted) {
      const files = this.vitest.ctx.projects[0].vite.environments.ssr.moduleGraph.fileToModulesMap.keys();
      this.thread.stale = [...files].filter((file) => !file.includes('node_modules'));
    }
    this.isTainted = isStatic && options.activeMutant.id !== 'none';

    let stuck = '';
    const stopWatching = watch(4000 + 5 * totalMs(batch), (reason) => {
      stuck = reason;
      this.thread.discard();
    });
    // Activated at once, or the last mutant would still be active while the test files load.
    const result = await this.vitest
      .mutantRun({ ...options, mutantActivation: 'static', testFilter: batch.map(({ id }) => id) })
      .finally(stopWatching);
    if (stuck) return { status: 'timed out', reason: stuck };
    if (result.status === MutantRunStatus.Timeout) return { status: 'timed out', reason: result.reason };
    if (result.status === MutantRunStatus.Error) return { status: 'killed', reason: result.errorMessage.slice(0, 200) };
    if (result.status === MutantRunStatus.Killed) {
      const [test] = result.killedBy;
      const reason = result.failureMessage.slice(0, 200);
      if (!/^(Test|Hook) timed out/.test(reason)) return { status: 'killed', test, reason };
      // A test's own limit is on the clock, and proves nothing.
      const others = batch.filter(({ id }) => id !== test);
      return others.length > 0 && others.length < batch.length ? this.run(options, others) : { status: 'survived' };
    }
    // The vitest runner overlooks a test file that throws as it loads.
    const broken = this.vitest.ctx.state.getFiles().find((file) => file.result?.errors?.length);
    if (!broken) return { status: 'survived' };
    const test = batch.find(({ id }) => id.startsWith(broken.name))?.id;
    return { status: 'killed', test, reason: broken.result?.errors?.[0].message.slice(0, 200) };
  }
}

/** @param {Test[]} tests */
const totalMs = (tests) => tests.reduce((sum, { ms }) => sum + ms, 0);

/** @param {MutantRunOptions} options */
function coveringTests({ testFilter }) {
  /** @type {Test[]} */
  const tests = JSON.parse(readFileSync(TESTS_FILE, 'utf8'));
  return tests.filter(({ id }) => testFilter?.includes(id) ?? true);
}

/**
 * Growing batches of tests. Those come first that caught the most mutants of this file for their cost.
 * @param {Test[]} tests
 * @param {import('./mutants.js').Mutant} mutant
 * @param {import('./verdicts.js').Verdict[]} past
 * @param {number} budgetMs
 */
function planBatches(tests, { file, name }, past, budgetMs) {
  const merit = new Map(tests.map(({ id }) => [id, 0.2]));
  for (const { key, test } of past) {
    if (test && key.startsWith(file)) merit.set(test, (merit.get(test) ?? 0) + (key.endsWith(name) ? 1e6 : 1));
  }
  /** @param {Test} test */
  const price = ({ id, ms }) => (ms + 5) / Number(merit.get(id));
  /** @type {Test[][]} */
  const batches = [];
  let [spentMs, batchEndMs] = [0, 0];
  for (const test of tests.toSorted((a, b) => price(a) - price(b))) {
    if (spentMs > 0 && spentMs + test.ms > budgetMs) continue;
    spentMs += test.ms;
    if (batches.length === 0 || spentMs > batchEndMs) {
      batches.push([]);
      batchEndMs = Math.max(BATCH_GROWTH * batchEndMs, FIRST_BATCH_MS, spentMs);
    }
    batches[batches.length - 1].push(test);
  }
  return batches;
}

const { factory } = /** @type {any} */ (vitestPlugins[0]);
const createRunner = (/** @type {unknown} */ injector) => new BatchRunner(factory(injector));
createRunner.inject = factory.inject;

export const strykerPlugins = [declareFactoryPlugin(PluginKind.TestRunner, 'batches', createRunner)];
