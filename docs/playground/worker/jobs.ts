// What the page asks of a worker, and what comes back. All of it must survive a structured clone.
import type { Column } from '@theoremkit/core';
import type { ReadOptions } from '@theoremkit/io';
import type { Choices } from '../choices/choices.js';
import type { Profile } from '../choices/profile.js';

export type Step = 'tree' | 'audit' | 'fair';

export interface Source {
  readonly file: File;
  readonly options: ReadOptions;
}

/** A table as its columns, since the clone of a `Table` is not one. */
export interface Data {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly warnings: readonly string[];
}

export interface ProfiledData extends Data {
  readonly rowCount: number;
  readonly profiles: readonly Profile[];
}

export interface StepInput {
  readonly data: Data;
  readonly choices: Choices;
  /** The stored tree whose predictions are audited. */
  readonly tree?: string;
}

export interface StepOutput {
  readonly headline: string;
  readonly detail: string;
  readonly html: string;
  readonly model?: string;
  readonly sql?: string;
  readonly svg?: string;
}

export interface Jobs {
  read: { input: Source; output: ProfiledData };
  tree: { input: StepInput; output: StepOutput };
  audit: { input: StepInput; output: StepOutput };
  fair: { input: StepInput; output: StepOutput };
  predict: { input: Source & { readonly model: string }; output: { csv: Blob; warnings: string[] } };
}

export interface Request<Job extends keyof Jobs = keyof Jobs> {
  readonly job: Job;
  readonly input: Jobs[Job]['input'];
}

export type Reply<Output = unknown> = { fraction: number } | { output: Output } | { failure: string };

export type OnProgress = (progress: { fraction: number }) => void;
