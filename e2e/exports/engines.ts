import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { run } from '../run.js';
import { freePort } from '../training/redis-server.js';

// Each engine starts with its default settings, in a folder of its own, and gives `execute(sql)` and `stop()`.

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

const enclose = (mark) => (text) => `${mark}${text.replaceAll(mark, mark + mark)}${mark}`;
const STANDARD = { name: enclose('"'), literal: enclose("'") };
const TYPES = {
  integer: 'INTEGER',
  float32: 'REAL',
  double: 'DOUBLE PRECISION',
  decimal: 'DECIMAL(6, 2)',
  boolean: 'BOOLEAN',
  enum: "ENUM('gold', 'silver', 'iron')",
  text: 'TEXT',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
};

const client = (program, args) => (input) =>
  spawnSync(program, args, { input, encoding: 'utf8', maxBuffer: 2 ** 30, timeout: 60_000, killSignal: 'SIGKILL' });

async function serve(folder, program, args, options, execute) {
  const log = join(folder, 'server.log');
  const server = spawn(program, args, { ...options, cwd: folder, stdio: ['ignore', 'ignore', openSync(log, 'w')] });
  const stop = async () => {
    if (server.exitCode === null && server.kill('SIGTERM')) await once(server, 'exit');
    rmSync(folder, { recursive: true });
  };
  for (let tries = 0; execute('SELECT 1;').status !== 0; tries++) {
    if (tries === 300 || server.exitCode !== null) {
      const failure = new Error(`${program} did not start:\n${readFileSync(log)}`);
      await stop();
      throw failure;
    }
    await setTimeout(200);
  }
  return stop;
}

const newFolder = () => mkdtempSync(join(tmpdir(), 'theoremkit-database-'));

async function startPostgres(initdb) {
  const [folder, port, bin] = [newFolder(), String(await freePort()), dirname(realpathSync(initdb))];
  // It refuses to run as root.
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  // In the C locale, LOWER knows only ASCII.
  run(initdb, ['-D', folder, '-U', 'tester', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'], {
    ...user,
    cwd: folder,
  });
  const address = ['-h', '127.0.0.1', '-p', port];
  const target = 'dbname=postgres user=tester client_encoding=UTF8';
  const execute = client(join(bin, 'psql'), [...address, '-XqAt', '-F', '\t', '-v', 'ON_ERROR_STOP=1', target]);
  const stop = await serve(folder, join(bin, 'postgres'), ['-D', folder, ...address, '-k', folder], user, execute);
  execute(`CREATE TYPE tier AS ${TYPES.enum};`);
  return { execute, stop };
}

async function startMysql(server, clientProgram, initialise) {
  const [folder, port] = [newFolder(), await freePort()];
  const settings = ['--no-defaults', `--datadir=${join(folder, 'data')}`, ...(isRoot ? ['--user=root'] : [])];
  const plugins = initialise(settings);
  const address = ['--no-defaults', '--host=127.0.0.1', `--port=${port}`, '--user=root'];
  const execute = client(clientProgram, [...address, '--default-character-set=utf8mb4', '-N', '--batch', '--raw']);
  const listening = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${join(folder, 'socket')}`];
  const stop = await serve(folder, server, [...settings, ...listening, ...plugins], {}, execute);
  execute('CREATE DATABASE tests CHARACTER SET utf8mb4;');
  return { execute: (sql) => execute(`USE tests;\n${sql}`), stop };
}

function startInFile(program, flags) {
  const folder = newFolder();
  return {
    execute: client(program, ['-bail', '-list', '-noheader', '-separator', '\t', ...flags, join(folder, 'tests.db')]),
    stop: () => rmSync(folder, { recursive: true }),
  };
}

const MYSQL = {
  dialect: 'mysql',
  name: enclose('`'),
  literal: (text) => STANDARD.literal(text.replaceAll('\\', '\\\\')),
  types: { ...TYPES, float32: 'FLOAT', timestamp: 'DATETIME(3)' },
};

export const ENGINES = {
  PostgreSQL: {
    dialect: 'postgres',
    program: 'initdb',
    start: startPostgres,
    ...STANDARD,
    types: { ...TYPES, enum: 'tier' },
  },
  MariaDB: {
    ...MYSQL,
    program: 'mariadbd',
    start: (server) =>
      startMysql(server, 'mariadb', (settings) => {
        run('mariadb-install-db', [...settings, '--auth-root-authentication-method=normal', '--skip-test-db']);
        return [];
      }),
  },
  MySQL: {
    ...MYSQL,
    program: 'mysqld',
    // Debian gives MariaDB this name too.
    accepts: (path) => !realpathSync(path).endsWith('mariadbd'),
    start: (server) =>
      startMysql(server, 'mariadb', (settings) => {
        run(server, [...settings, '--initialize-insecure']);
        return ['--mysqlx=OFF'];
      }),
  },
  SQLite: {
    dialect: 'sqlite',
    program: 'sqlite3',
    start: (program) => startInFile(program, []),
    ...STANDARD,
    types: { ...TYPES, enum: 'TEXT' },
    importCsv: (path, table) => `.import --csv '${path}' ${table}`,
  },
  DuckDB: {
    dialect: 'duckdb',
    program: 'duckdb',
    start: (program) => startInFile(program, ['-cmd', 'SET autoinstall_known_extensions = false']),
    ...STANDARD,
    types: TYPES,
    importCsv: (path, table) => `CREATE TABLE ${table} AS FROM read_csv('${path}', all_varchar = true);`,
  },
};
