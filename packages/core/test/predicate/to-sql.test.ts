import fc from 'fast-check';
import initSqlJs from 'sql.js';
import { expect, test } from 'vitest';
import { labelToSql, nameToSql, predicateToSql } from '../../src/predicate/to-sql.js';
import { formatDate } from '../../src/table/dates.js';
import { allHold, among, inRanges, predicatesWithCells, TYPED_COLUMNS } from '../support/predicates.js';
import { expectRefusal } from '../support/refusal.js';

const { Database } = await initSqlJs();

/** Only a column of text can hold ''. */
function toStored(cell, isText) {
  if (cell instanceof Date) return formatDate(cell.getTime());
  return cell === undefined || Number.isNaN(cell) || (cell === '' && !isText) ? null : cell;
}

test.each(TYPED_COLUMNS)('SQLite selects the rows that rowTest does, for type of column %#', (column) => {
  const database = new Database();
  fc.assert(
    fc.property(predicatesWithCells(column), ({ predicates, cells }) => {
      const name = predicates[0].column;
      const isText = cells.some((cell) => typeof cell === 'string' && cell !== '');
      database.run(`DROP TABLE IF EXISTS t; CREATE TABLE t (${nameToSql(name)})`);
      for (const cell of cells) database.run('INSERT INTO t VALUES (?)', [toStored(cell, isText)]);
      expect(database.exec('SELECT * FROM t')[0].columns).toEqual([name]);
      const [{ values }] = database.exec(`SELECT ${predicates.map(predicateToSql).join(' AND ')} FROM t`);
      expect(values.map(([holds]) => holds === 1)).toEqual(allHold(predicates, cells));
    }),
  );
  database.close();
});

test('conditions read as a person would write them', () => {
  expect(predicateToSql(inRanges([{ from: 30, below: 45 }], { missing: true }))).toBe(
    '("age" >= 30 AND "age" < 45 OR "age" IS NULL)',
  );
  expect(predicateToSql(among(["O'Brien"], { negated: true }))).toBe(`"job" NOT IN ('O''Brien', '')`);
});

test('what SQL cannot express is refused', () => {
  expectRefusal(() => nameToSql('a\0'), 'INVALID_DATA', 'NUL character');
  expectRefusal(() => labelToSql('a\0'), 'INVALID_DATA', 'NUL character');
  expectRefusal(() => labelToSql(-Infinity), 'INVALID_DATA', 'SQL cannot express -Infinity');
});
