import {
  javaScriptReaders,
  labelToJavaScript,
  labelToSql,
  predicateToJavaScript,
  predicateToSql,
  predictionToSql,
} from '@theoremkit/core/internal';
import type { Branch, TreeNode, TreeParts } from './node.js';

/** The branches that need a test, and the one that needs none: the one that missing values take. */
function withFallback({ branches }: TreeNode): { tested: Branch[]; fallback: Branch | undefined } {
  return { tested: branches.filter(({ when }) => !when.missing), fallback: branches.find(({ when }) => when.missing) };
}

export function treeToSql({ root }: TreeParts, table: string | undefined): string {
  return predictionToSql((indent) => toCase(root, indent), table);
}

function toCase(node: TreeNode, indent: string): string {
  const { tested, fallback } = withFallback(node);
  if (!fallback) return labelToSql(node.label);
  const inner = `${indent}  `;
  return [
    'CASE',
    ...tested.map(({ when, node }) => `${inner}WHEN ${predicateToSql(when)} THEN ${toCase(node, inner)}`),
    `${inner}ELSE ${toCase(fallback.node, inner)}`,
    `${indent}END`,
  ].join('\n');
}

export function treeToJavaScript({ root, features }: TreeParts): string {
  const predict = ['export function predict(row) {', ...toStatements(root, '  '), '}'].join('\n');
  return [predict, ...javaScriptReaders(features.map(({ kind }) => kind))].join('\n\n');
}

function toStatements(node: TreeNode, indent: string): string[] {
  const { tested, fallback } = withFallback(node);
  if (!fallback) return [`${indent}return ${labelToJavaScript(node.label)};`];
  const tests = tested.flatMap(({ when, node }) => {
    const test = `${indent}if (${predicateToJavaScript(when)})`;
    if (node.branches.length === 0) return [`${test} ${toStatements(node, '')[0]}`];
    return [`${test} {`, ...toStatements(node, `${indent}  `), `${indent}}`];
  });
  return [...tests, ...toStatements(fallback.node, indent)];
}
