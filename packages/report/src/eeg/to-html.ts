import { checkOptions } from '@theoremkit/core/internal/options';
import { nameOf, shortNameOf } from '../leaderboard/figures.js';
import { type Content, markup } from '../markup.js';
import { answer, PAGE_RULES, type PageOptions, page, scrolling, section, warningList } from '../page.js';
import { drawChart } from '../plot/chart.js';
import { intervalsForPage } from '../plot/intervals.js';
import { percentTick } from '../plot/scale.js';
import { htmlTable } from '../tables.js';
import {
  AUC_NOTE,
  confusionTable,
  describeAnswer,
  describeEvidence,
  type EegResult,
  MEASURE_NAMES,
  subjectName,
  subjectTable,
  worstFirst,
} from './wording.js';

/** A self-contained page with each person's score and, if the result has them, the spectra by state. */
export function eegResultToHtml(result: EegResult, options: PageOptions = {}): string {
  checkOptions(options, PAGE_RULES);
  const subjects = subjectTable(result);
  return page(options.source === undefined ? 'EEG decoding' : `EEG decoding: ${options.source}`, [
    answer(describeAnswer(result)),
    describeEvidence(result).map((line) => markup`<p>${line}</p>\n`),
    warningList(result.warnings),
    result.score !== null && [
      section(
        'Each person',
        `Scores on held-out windows, worst first. ${subjects[0].includes('AUC') ? AUC_NOTE : ''}`,
        markup`<div class="beside">${drawPeople(result, result.score)}${htmlTable(subjects, { textColumn: 0 })}</div>`,
      ),
      section(
        'Windows',
        'What the held-out windows of each state were taken for.',
        htmlTable(confusionTable(result), { textColumn: 0 }),
      ),
    ],
    drawSpectra(result),
  ]);
}

function drawPeople(result: EegResult, score: number): Content {
  const { measure, interval, chance } = result;
  const scored = worstFirst(result).flatMap(({ subject, score: value, backwards }) =>
    value === null
      ? []
      : [
          {
            label: shortNameOf(subjectName(subject)),
            note: backwards ? 'backwards' : undefined,
            marks: [{ value, hollow: true }],
          },
        ],
  );
  return intervalsForPage({
    description: "Everyone's score with its interval, and each person's",
    axis: { label: MEASURE_NAMES[measure], include: [0, 1], format: measure === 'auc' ? undefined : percentTick },
    guide: { value: chance ?? 0, label: 'chance' },
    rows:
      scored.length === 1
        ? scored
        : [{ label: 'Everyone', marks: [{ value: score, interval: interval ?? undefined }] }, ...scored],
  });
}

function drawSpectra({ spectra, classes }: EegResult): Content {
  const series = (spectra?.densities ?? []).flatMap((densities, c) =>
    densities.length === 0
      ? []
      : [
          {
            kind: 'line' as const,
            name: nameOf(classes[c]),
            points: densities.map((y, k) => ({ x: spectra?.frequencies[k] ?? 0, y })),
          },
        ],
  );
  if (series.length === 0) return null;
  return section(
    'Spectra by state',
    'The mean over channels, and the geometric mean over people, before filtering. A gap that grows with frequency is often muscle, and one below 4 Hz the eyes.',
    scrolling(
      drawChart({
        description: 'Power spectral density of each state',
        x: { label: 'Frequency (Hz)' },
        y: { label: 'Power (µV²/Hz)', log: true },
        series,
      }),
    ),
  );
}
