import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pythonWith } from 'theoremkit-e2e/models/python.js';

const path = (relative: string): string => resolve('bench', relative);

/** One thread for every numeric library, and OpenBLAS free to pick its best kernel for this processor. */
export const PEER_ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
};

/** The interpreter of a virtual environment that has peers/requirements/NAME.txt, made on first use. */
export function peerPython(name: string): string {
  return pythonWith(path(`peers/requirements/${name}.txt`), path(`.venv/${name}`));
}

export interface PythonPeer {
  /** Calls a function of the script with keyword arguments. */
  call<Answer>(name: string, keywords: object): Promise<Answer>;
  close(): void;
}

/** Starts peers/SCRIPT, which stays up between calls, so that imports and loading are outside the timings. */
export function startPeer(script: string, requirements: string): PythonPeer {
  const child = spawn(peerPython(requirements), [path(`peers/${script}`)], {
    env: PEER_ENVIRONMENT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async call(name, keywords) {
      child.stdin.write(`${JSON.stringify({ name, keywords })}\n`);
      const reply = await replies.next();
      if (reply.done) throw new Error(`${script} stopped while running ${name}`);
      return JSON.parse(reply.value);
    },
    close: () => child.stdin.end(),
  };
}
