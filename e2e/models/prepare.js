import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pythonWith, runAside } from './python.js';

/** Where models are kept once made. */
export const MODELS = resolve(process.env.THEOREMKIT_MODELS ?? join(import.meta.dirname, '../../.models'));

/**
 * Each model's list of Python packages, then the script in python/ that makes it, and that script's arguments.
 * @type {Record<string, [string, string, ...string[]]>}
 */
export const RECIPES = {
  'uniform.gguf': ['light', 'generate_gguf.py', 'uniform'],
  'random.gguf': ['light', 'generate_gguf.py', 'random'],
  'random-onnx': ['light', 'generate_onnx.py'],
  'random-mrope-onnx': ['light', 'generate_mrope_onnx.py'],
  'smollm2.gguf': ['light', 'convert_gguf.py', 'HuggingFaceTB/SmolLM2-135M', 'Q8_0'],
  'smollm2-instruct.gguf': ['light', 'convert_gguf.py', 'HuggingFaceTB/SmolLM2-135M-Instruct', 'Q8_0'],
  'smollm2-instruct-f32.gguf': ['light', 'convert_gguf.py', 'HuggingFaceTB/SmolLM2-135M-Instruct', 'F32'],
  distilgpt2: ['export', 'export_onnx.py', 'distilbert/distilgpt2', 'text-generation-with-past'],
  'smollm2-instruct': ['export', 'export_onnx.py', 'HuggingFaceTB/SmolLM2-135M-Instruct', 'text-generation-with-past'],
  sst2: [
    'export',
    'export_onnx.py',
    'distilbert/distilbert-base-uncased-finetuned-sst-2-english',
    'text-classification',
  ],
  'bart-large-mnli': ['export', 'export_onnx.py', 'facebook/bart-large-mnli', 'text-classification'],
};

/**
 * The path of a model, which is generated, or downloaded and converted, on first use.
 * @param {string} name
 * @returns {string}
 */
export function prepareModel(name) {
  const path = join(MODELS, name);
  if (existsSync(path)) return path;
  const [packages, script, ...args] = RECIPES[name];
  const scripts = join(import.meta.dirname, 'python');
  mkdirSync(MODELS, { recursive: true });
  const python = pythonWith(join(scripts, `${packages}.txt`), join(MODELS, '.venv', packages));

  console.error(`Making ${name}…`);
  // Made aside and renamed, so that an interrupted run leaves nothing that looks finished.
  const unfinished = mkdtempSync(join(MODELS, '.unfinished-'));
  try {
    runAside(python, [join(scripts, script), ...args, join(unfinished, name)]);
    renameSync(join(unfinished, name), path);
  } finally {
    rmSync(unfinished, { recursive: true });
  }
  return path;
}
