import { type InjectionKey, inject, provide } from 'vue';
import { Activity } from './activity.js';
import { Dataset } from './dataset.js';
import { Results } from './results.js';

/** All of the playground's state. The components only show it. */
export interface Session {
  readonly activity: Activity;
  readonly dataset: Dataset;
  readonly results: Results;
}

const KEY: InjectionKey<Session> = Symbol('playground');

export function provideSession(): Session {
  const activity = new Activity();
  const dataset = new Dataset(activity);
  const session = { activity, dataset, results: new Results(dataset, activity) };
  provide(KEY, session);
  return session;
}

export function useSession(): Session {
  return inject(KEY) as Session;
}
