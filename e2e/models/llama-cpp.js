// node-llama-cpp on its prebuilt processor binary, with the GGUF files of `npm run models`.
import { getLlama, LlamaLogLevel } from 'node-llama-cpp';
import { prepareModel } from './prepare.js';

/** @type {ReturnType<typeof getLlama> | undefined} */
let llama;

/**
 * A context on the model of this name. `context.model.dispose()` frees both.
 * @param {string} name
 * @param {import('node-llama-cpp').LlamaContextOptions} [options]
 * @returns {Promise<import('node-llama-cpp').LlamaContext>}
 */
export async function loadLlamaContext(name, options = {}) {
  llama ??= getLlama({ gpu: false, build: 'never', skipDownload: true, logLevel: LlamaLogLevel.error });
  const model = await (await llama).loadModel({ modelPath: prepareModel(name) });
  return model.createContext({ contextSize: 256, threads: 1, ...options });
}
