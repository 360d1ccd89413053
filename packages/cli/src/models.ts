import {
  type ColumnSchema,
  type ExportOptions,
  type Label,
  type SqlOptions,
  type Table,
  TheoremkitError,
} from '@theoremkit/core';
import { parseStored } from '@theoremkit/core/internal/model';
import { quote } from '@theoremkit/core/internal/text';
import { openReading, type SavedReading } from '@theoremkit/io/internal/use';
import type { RankingModel } from '@theoremkit/judgment-ranking';
import { inFile } from './in-file.js';

/** What `predict` and `export` ask of a model. */
export interface SavedModel {
  readonly features: readonly ColumnSchema[];
  readonly classes?: readonly Label[];
  predict(data: Table): (Label | null)[];
  predictProba?(data: Table): number[][];
  withThreshold?(threshold: number): SavedModel;
  vote?(data: Table): readonly { readonly shares: readonly number[] }[];
  torques?(data: Table): (readonly (readonly number[])[] | null)[];
  toRules?(): readonly { readonly text: string }[];
  toSQL?(options: SqlOptions): string;
  toJavaScript?(options: ExportOptions): string;
  toPython?(options: ExportOptions): string;
}

/** The class that opens each stored format. */
const MODELS = new Map<string, () => Promise<{ fromJSON(stored: unknown): SavedModel }>>([
  ['theoremkit/tree', async () => (await import('@theoremkit/splinter-trees')).Tree],
  ['theoremkit/robust-model', async () => (await import('@theoremkit/jrf-fairness')).RobustModel],
  ['theoremkit/rashomon-set', async () => (await import('@theoremkit/splinter-trees')).RashomonSet],
  ['theoremkit/rule-set', async () => (await import('@theoremkit/mio-fairness')).RuleSet],
  ['theoremkit/linear-model', async () => (await import('@theoremkit/mio-fairness')).LinearModel],
  ['theoremkit/rotation-model', async () => (await import('@theoremkit/so3-regression')).RotationModel],
  ['theoremkit/ranking', async () => asPredictor((await import('@theoremkit/judgment-ranking')).RankingModel)],
]);

/** Models that read several rows for one answer. */
const OWN_COMMANDS = new Map([
  ['theoremkit/eeg-decoder', 'eeg FILE --decoder'],
  ['theoremkit/probes', 'evals estimate'],
  ['theoremkit/map', 'evals place'],
]);

/** Ratings predict the chance that each row's first candidate wins. */
function asPredictor(Ranking: typeof RankingModel): { fromJSON(stored: unknown): SavedModel } {
  return {
    fromJSON(stored) {
      const model = Ranking.fromJSON(stored);
      const features = model
        .toJSON()
        .sides.map((name) => ({ name, kind: 'categorical' as const, categories: model.candidates }));
      return {
        features,
        classes: features.map(({ name }) => name),
        predict: (data) => model.predict(data),
        predictProba: (data) => model.predict(data).map((chance) => [chance ?? NaN, 1 - (chance ?? NaN)]),
      };
    },
  };
}

/** The model, deciding at another risk if one is given. */
export function atThreshold(model: SavedModel, threshold: number | undefined, path: string): SavedModel {
  if (threshold === undefined) return model;
  if (model.withThreshold) return model.withThreshold(threshold);
  throw new TheoremkitError('INVALID_OPTION', `\`threshold\` is for a single tree, which ${path} is not.`);
}

/** Opens a saved model with the library that its format belongs to. */
export async function loadModel(path: string): Promise<{ model: SavedModel; reading: SavedReading }> {
  const { readText } = await import('@theoremkit/io/node');
  const text = await readText(path);
  return inFile(path, async () => {
    const stored = parseStored(text);
    const load = MODELS.get(stored.format);
    if (load) return { model: (await load()).fromJSON(stored), reading: openReading(stored.reading) };
    const command = OWN_COMMANDS.get(stored.format);
    if (command) throw new TheoremkitError('INVALID_FORMAT', `Use this file with theoremkit ${command}.`);
    throw new TheoremkitError(
      'INVALID_FORMAT',
      `The format ${quote(stored.format)} is not a model that this version knows.`,
    );
  });
}
