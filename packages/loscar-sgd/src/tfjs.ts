export { type TfjsOptions, type TfjsTraining, tfjsStep } from './tfjs/tfjs-step.js';
