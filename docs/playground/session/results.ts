import { computed, ref, shallowRef, watch } from 'vue';
import { firstProblem, type Problem } from '../choices/check.js';
import type { Choices } from '../choices/choices.js';
import { commandLines } from '../choices/command-lines.js';
import { LABELS } from '../choices/labels.js';
import type { ProfiledData, Step, StepOutput } from '../worker/jobs.js';
import type { Activity } from './activity.js';
import { focusOn, hasFocus, save } from './browser.js';
import type { Dataset } from './dataset.js';

export const STEPS = {
  tree: { title: 'Decision tree', doing: 'Fitting the tree', file: 'tree' },
  audit: { title: 'Fairness audit', doing: 'Auditing', file: 'audit' },
  fair: { title: 'Fair model', doing: 'Fitting the fair model', file: 'fair-model' },
} as const;

const ORDER = Object.keys(STEPS) as Step[];

export interface Result {
  /** It states every input, so it also tells whether the result is up to date. */
  readonly command: string;
  readonly output?: StepOutput;
  readonly failure?: string;
}

export interface Download {
  readonly label: string;
  readonly start: () => unknown;
}

/** Runs the three steps, and keeps what each came to. */
export class Results {
  readonly of = shallowRef<Partial<Record<Step, Result>>>({});
  readonly selected = ref<Step>('tree');
  readonly running = ref<Step>();
  readonly downloadFailure = ref('');
  readonly #wasRefused = ref(false);
  readonly #dataset: Dataset;
  readonly #activity: Activity;

  /** Shown once a run was refused, and until it is mended. */
  readonly problem = computed((): Problem | undefined => {
    const { loaded, choices } = this.#dataset;
    return this.#wasRefused.value && loaded.value && choices.value
      ? firstProblem(choices.value, loaded.value.data.columns)
      : undefined;
  });

  readonly #commands = computed(() => {
    const { loaded, choices } = this.#dataset;
    return loaded.value && choices.value && commandLines(loaded.value.data, loaded.value.source.options, choices.value);
  });

  constructor(dataset: Dataset, activity: Activity) {
    this.#dataset = dataset;
    this.#activity = activity;
    watch(dataset.loaded, () => {
      this.of.value = {};
      this.selected.value = 'tree';
      this.downloadFailure.value = '';
    });
  }

  isOutdated(step: Step): boolean {
    return step in this.of.value && this.of.value[step]?.command !== this.#commands.value?.[step];
  }

  /** Runs the steps that have no result for the present choices, so after a cancel it goes on. */
  async run(): Promise<void> {
    const [data, commands] = [this.#dataset.loaded.value?.data, this.#commands.value];
    if (!data || !commands || this.#activity.isBusy.value) return;
    this.#wasRefused.value = true;
    if (this.problem.value) return focusOn(this.problem.value.field);
    this.#wasRefused.value = false;

    // A copy, since the user can go on choosing, and a worker cannot take Vue's proxies.
    const choices: Choices = JSON.parse(JSON.stringify(this.#dataset.choices.value));
    const steps = ORDER.filter((step) => !this.of.value[step]?.output || this.isOutdated(step));
    let isWatching = false;
    const finished = this.#activity.start(async (signal) => {
      for (const step of steps) {
        const outcome = await this.#runStep(step, data, choices, signal);
        const result = typeof outcome === 'string' ? { failure: outcome } : { output: outcome };
        this.of.value = { ...this.of.value, [step]: { command: commands[step], ...result } };
      }
      isWatching = hasFocus('cancel') || hasFocus('run');
      const failed = ORDER.filter((step) => this.of.value[step]?.failure).map((step) =>
        STEPS[step].title.toLowerCase(),
      );
      return failed.length > 0 ? `Done, but there is no ${failed.join(' and no ')}.` : 'Done. The results are below.';
    });
    await focusOn('cancel');
    if ((await finished) && isWatching) await focusOn('results');
  }

  async #runStep(step: Step, data: ProfiledData, choices: Choices, signal: AbortSignal): Promise<StepOutput | string> {
    if (step !== 'tree' && choices.protected.length === 0) {
      return `Tick at least one of the “${LABELS.protected}”, whose groups are compared, and run again.`;
    }
    if (
      step === 'fair' &&
      choices.blind &&
      new Set([...choices.ignore, ...choices.protected]).size === data.columns.length - 1
    ) {
      return `Every other column is protected or ignored. Untick one, or turn off “${LABELS.blind}” in More settings.`;
    }
    const needsTree = step === 'audit' && choices.audited === 'predictions';
    const tree = needsTree ? this.of.value.tree?.output?.model : undefined;
    if (needsTree && !tree) return 'There is no tree, so there are no predictions to audit.';
    const status = `${STEPS[step].doing} (step ${ORDER.indexOf(step) + 1} of ${ORDER.length})…`;
    this.running.value = step;
    try {
      return await this.#activity.job(status, { job: step, input: { data, choices, tree } }, signal);
    } finally {
      this.running.value = undefined;
    }
  }

  /** What a step's tab says under its title. */
  summary(step: Step): { headline: string; detail: string } {
    const result = this.of.value[step];
    if (this.running.value === step) return { headline: 'Working…', detail: '' };
    if (!result) return { headline: 'Not run yet', detail: '' };
    const { headline = 'No result', detail = '' } = result.output ?? {};
    return { headline, detail: this.isOutdated(step) ? 'for earlier choices' : detail };
  }

  /** The arrow keys, Home and End of a list of tabs. */
  async moveSelection(event: KeyboardEvent): Promise<void> {
    const at = ORDER.indexOf(this.selected.value);
    const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    this.selected.value = ORDER.at(to % ORDER.length) as Step;
    await focusOn(`tab-${this.selected.value}`);
  }

  downloads(step: Step): Download[] {
    const { html, model, svg, sql } = this.of.value[step]?.output ?? {};
    const { file } = STEPS[step];
    const offer = (label: string, extension: string, text?: string): Download[] =>
      text ? [{ label, start: () => save(`${file}.${extension}`, text) }] : [];
    return [
      ...offer('Report (HTML)', 'html', html),
      ...offer('Picture (SVG)', 'svg', svg),
      ...offer('Model (JSON)', 'json', model),
      ...offer('SQL', 'sql', sql),
      ...(model ? [{ label: 'Predictions (CSV)', start: () => this.#savePredictions(file, model) }] : []),
    ];
  }

  async #savePredictions(file: string, model: string): Promise<void> {
    const source = this.#dataset.loaded.value?.source;
    const isBusy = this.#activity.isBusy.value;
    this.downloadFailure.value = isBusy ? 'Other work is under way. Wait for it or cancel it, and try again.' : '';
    if (!source || isBusy) return;
    await this.#activity.start(async (signal) => {
      const made = await this.#activity.job('Predicting…', { job: 'predict', input: { ...source, model } }, signal);
      if (typeof made !== 'string') save(`${file}-predictions.csv`, made.csv);
      else this.downloadFailure.value = `The file could not be read again for its predictions. ${made}`;
      return typeof made === 'string' ? '' : ['The predictions are saved.', ...made.warnings].join(' ');
    });
  }
}
