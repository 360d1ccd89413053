export { bestResponseDynamics, type DynamicsOptions, type DynamicsResult } from './population/dynamics.js';
export { equilibrium, type PopulationEquilibrium } from './population/equilibrium.js';
export { type ExclusionMap, type ExclusionMapOptions, exclusionMap, type MapAxis } from './population/exclusion-map.js';
export type { Incentives, PopulationGame } from './population/game.js';
export { inconsistencyFrom } from './population/inconsistency.js';
export { bonusFor, type DiversityOptions, type DiversityResult, diversityFor } from './population/steering.js';
export { readSurvey, type Survey, type SurveyOptions } from './population/survey.js';
