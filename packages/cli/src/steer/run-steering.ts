import { text as readAll } from 'node:stream/consumers';
import { TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { checkValue } from '@theoremkit/core/internal/options';
import { notableCandidates, steeringResultToHtml, steeringStepsToText, steeringSummary } from '@theoremkit/report';
import { type Generation, type Prompt, rateGate, stream } from '@theoremkit/sia-steering';
import { serverModel } from '@theoremkit/sia-steering/server';
import { CHAT_SAMPLING, type RewardFlags, readSteering } from '../flags/reward-flags.js';
import { refuseFlags } from '../flags/values.js';
import { checkOutputs, saveOutput } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { inFlagTerms, toResult } from './result.js';

export interface SteerFlags extends RewardFlags {
  upstream: string;
  upstreamKey?: string;
  model?: string;
  system?: string;
  plain?: boolean;
  weight?: number;
  rate?: number;
  maxTokens?: number;
  stop?: string[];
  temperature?: number;
  topK?: number;
  repetitionPenalty?: number;
  seed?: number;
  marks: boolean;
  html?: string;
  json?: boolean;
}

const MAX_TOKENS = 512;

export async function runSteering(question: string, flags: SteerFlags, terminal: Terminal): Promise<void> {
  try {
    await steer(question, flags, terminal);
  } catch (error) {
    if (!(error instanceof TheoremkitError)) throw error;
    throw new TheoremkitError(error.code, inFlagTerms(error.message), { cause: error });
  }
}

async function steer(question: string, flags: SteerFlags, terminal: Terminal): Promise<void> {
  const hasWords = Boolean(flags.favor || flags.avoid);
  if (hasWords || !flags.reward) refuseFlags(flags, ['rate'], 'unless `reward` alone steers');
  if (!hasWords && !flags.reward) refuseFlags(flags, ['weight'], 'without `favor`, `avoid` or `reward`');
  checkValue('upstream', flags.upstream, SERVER_RULES.baseURL);
  checkOutputs({ html: flags.html }, [flags.reward]);
  const steering = await readSteering(flags);
  const prompt = await readPrompt(question, flags);
  const model = await serverModel({ baseURL: flags.upstream, apiKey: flags.upstreamKey, model: flags.model });

  const { weight, rate, maxTokens = MAX_TOKENS, stop, temperature, topK, repetitionPenalty, seed } = flags;
  // A rate gate takes some tokens to settle, and until then passes over those of which the model is sure.
  const gate = rate === undefined || rate === 1 ? undefined : rateGate(rate);
  const chosen = Object.entries({ weight, gate, maxTokens, stop, temperature, topK, repetitionPenalty, seed });
  const run = stream(model, prompt, {
    ...(steering?.(model) ?? CHAT_SAMPLING),
    ...Object.fromEntries(chosen.filter(([, value]) => value !== undefined)),
  });
  const liftedOnly = gate === undefined;
  if (flags.json) {
    for await (const _ of run);
  } else {
    const marks = !flags.marks ? 'none' : terminal.hasColor ? 'color' : 'brackets';
    const isRead = await terminal.printAsItComes(steeringStepsToText(run, { marks, liftedOnly }));
    if (!isRead) return;
  }

  const result = toResult(run.result as Generation, flags);
  const { warn, warnings } = terminal.collectWarnings();
  warn(result.warnings);
  const summary = steeringSummary(result);
  if (flags.json) {
    const steps = result.steps.map((step) => ({ ...step, candidates: notableCandidates(step) }));
    await terminal.printJson({ summary, model: model.name, ...result, steps, warnings });
  } else {
    terminal.note(
      steering ? summary : 'Nothing was steered. Give --favor or --avoid some words, or --reward a module.',
    );
  }
  await saveOutput(
    flags.html,
    () => steeringResultToHtml({ ...result, warnings }, { source: model.name, liftedOnly }),
    terminal,
  );
}

async function readPrompt(question: string, { system, plain }: SteerFlags): Promise<Prompt> {
  const content = question === '-' ? await readAll(process.stdin) : question;
  if (content.trim() === '') throw new TheoremkitError('INVALID_DATA', 'The prompt is empty.');
  if (plain) return content;
  return [...(system === undefined ? [] : [{ role: 'system', content: system }]), { role: 'user', content }];
}
