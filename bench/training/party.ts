import { fork } from 'node:child_process';
import type { jobs } from './jobs.js';

type Jobs = typeof jobs;

export interface Party {
  run<Name extends keyof Jobs>(name: Name, job: Parameters<Jobs[Name]>[0]): ReturnType<Jobs[Name]>;
  close(): void;
}

/** A process that does one job of jobs.ts at a time. */
export function startParty(): Party {
  const child = fork(new URL('jobs.js', import.meta.url));
  const run = (name: string, job: object): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const onExit = (): void => reject(new Error(`The process of ${name} ended.`));
      child.once('exit', onExit).once('message', ({ answer }: { answer: unknown }) => {
        child.off('exit', onExit);
        resolve(answer);
      });
      child.send({ name, job });
    });
  return { run: run as Party['run'], close: () => child.disconnect() };
}

/** The same, for one job. */
export const runAlone = ((name, job) => {
  const party = startParty();
  return party.run(name, job).finally(party.close);
}) as Party['run'];
