import { Command, InvalidArgumentError, type ParseOptionsResult } from 'commander';
import { split } from 'shlex';
import { wholeNumber } from '../arguments.js';

const [DEFAULT_PORT, LAST_PORT] = [9229, 65_535];
const INSPECT_FLAGS = ['--inspect', '--inspect-brk'];

/** The flags that say how Node is to run a script. */
export interface NodeFlags {
  readonly inspect?: number;
  readonly inspectBrk?: number;
  readonly nodeOptions: string[];
}

function addOptions(text: string, before: string[]): string[] {
  let words: string[];
  try {
    words = split(text);
  } catch {
    throw new InvalidArgumentError('It has a quote that is not closed.');
  }
  if (words.length > 0 && !words[0].startsWith('-'))
    throw new InvalidArgumentError('It must be options of Node, such as "--max-old-space-size=4096".');
  return [...before, ...words];
}

/** A command that ends with a script and the script's own arguments. */
export class ScriptCommand extends Command {
  withScript(description: string, portText: string): this {
    return this.option('--inspect [port]', `open an inspector on ${portText}`, wholeNumber(0))
      .option('--inspect-brk [port]', 'the same, and wait at the first line for a debugger', wholeNumber(0))
      .option('--node-options <options>', 'options for Node, as one quoted string', addOptions, [])
      .argument('<script>', description)
      .argument('[args...]', "the script's own arguments")
      .passThroughOptions();
  }

  /** As in Node, a word after `--inspect` is the script. Only a number is the port. */
  override parseOptions(given: string[]): ParseOptionsResult {
    const args = [...given];
    for (let at = 0, operands = 0; at < args.length && operands < this.registeredArguments.length - 1; at++) {
      const option = this.options.find(({ short, long }) => args[at] === short || args[at] === long);
      if (INSPECT_FLAGS.includes(args[at]) && !/^\d+$/.test(args[at + 1] ?? '')) args[at] += `=${DEFAULT_PORT}`;
      else if (option?.required || option?.optional) at++;
      else if (!args[at].startsWith('-')) operands++;
    }
    return super.parseOptions(args);
  }

  /** Node's options for each of `processes` that run the script. */
  nodeOptionsFor(script: string, processes: number): (index: number) => string[] {
    const { inspect, inspectBrk, nodeOptions } = this.opts<NodeFlags>();
    const [flag, port] = inspectBrk === undefined ? ['--inspect', inspect] : ['--inspect-brk', inspectBrk];
    if (port && port + processes - 1 > LAST_PORT) this.error(`error: ${flag}=${port} needs ports past ${LAST_PORT}`);
    const loader = /\.([cm]?ts|tsx)$/i.test(script)
      ? [`--import=${import.meta.resolve('tsx')}`, '--enable-source-maps']
      : [];
    return (index) => [...loader, ...nodeOptions, ...(port === undefined ? [] : [`${flag}=${port && port + index}`])];
  }
}
