export { type TransformersOptions, transformersModel } from './backends/transformers/model.js';
export type { TransformersParts } from './backends/transformers/runtime.js';
