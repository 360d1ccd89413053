import { type Argument, Command, type Option } from 'commander';
import { theoremkit } from './cli.js';

/** The commands as commander holds them, which says more than their help, such as which flags are required. */
export async function findCommands(): Promise<Command[]> {
  const { parseAsync } = Command.prototype;
  const commands: Command[] = [];
  Command.prototype.parseAsync = async function (this: Command) {
    commands.push(this, ...this.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1)));
    return this;
  };
  try {
    await theoremkit([]);
  } finally {
    Command.prototype.parseAsync = parseAsync;
  }
  return commands;
}

export function describeCommands(commands: readonly Command[]): string {
  return commands
    .map((command) => {
      const words = [command.parent?.name(), command.name(), ...command.registeredArguments.map(describeArgument)];
      return [words.join(' ').trim(), ...command.options.map(describeFlag).toSorted()].join('\n  ');
    })
    .join('\n\n');
}

function describeArgument(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return argument.required ? `<${name}>` : `[${name}]`;
}

/** Most choices and defaults belong to the libraries, and only the help states them, so it is included. */
function describeFlag({ flags, mandatory, argChoices, defaultValue, description }: Option): string {
  const facts = [
    mandatory && '[required]',
    argChoices && `[choices: ${argChoices.join(', ')}]`,
    defaultValue !== undefined && `[default: ${JSON.stringify(defaultValue)}]`,
  ];
  return `${[flags, ...facts.filter(Boolean)].join(' ')}: ${description}`;
}
