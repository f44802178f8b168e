import { posix } from 'node:path';
import type {
  AndOr,
  Command,
  CompoundList,
  Function as Definition,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Statement,
} from 'unbash';
import type { Evidence } from '../machine/evidence.ts';
import { writeFile } from '../machine/files.ts';
import { agreed, type Machine, type Status } from '../machine/machine.ts';
import {
  ARGUMENTS,
  environment,
  exportVariable,
  functionKey,
  keysOf,
  remember,
  setVariable,
} from '../machine/variables.ts';
import { findProgram } from '../programs/all-programs.ts';
import { PRINTERS } from '../programs/printers.ts';
import { runUnseenScript, sourceUnseen, unknownProgram } from '../programs/unseen.ts';
import { withUnseenWrites } from '../programs/unseen-writes.ts';
import { isLiteral, UNKNOWN } from '../unknown.ts';
import { assign, declare } from './assignments.ts';
import { evaluate, not } from './conditions.ts';
import { type Flow, followAndOr, followCase, followFor, followIf, followWhile, repeat } from './control-flow.ts';
import { BREAK, toFields, toLine } from './fields.ts';
import { isInAnotherLanguage, parseShell, payForParsing } from './parse.ts';
import { type Host, print, type Streams } from './program.ts';
import { redirect } from './redirections.ts';
import { Words } from './words.ts';

/** Follows shell scripts on a `Machine`. Nothing is executed. */
export class Shell implements Host {
  private readonly words: Words;
  /** A function's variable holds its place in this list, so that it can differ between branches. */
  private readonly definitions: Definition[] = [];
  private readonly calls: { definition: Definition; locals: (() => void)[] }[] = [];
  private pipes = 0;

  constructor(
    readonly machine: Machine,
    readonly evidence: Evidence,
  ) {
    this.words = new Words(machine, (script, text) => {
      payForParsing(machine.work, text);
      const output = this.newPipe();
      // `$(<file)` has no command.
      const shorthand = /^\$\(\s*<([^<(].*)\)$/.exec(text)?.[1];
      const statements = (shorthand ? parseShell(machine.work, `cat ${shorthand}`) : script)?.commands ?? [];
      machine.process(() => this.list(statements, { output }));
      return output;
    });
  }

  spawn(script: string, args: readonly string[] = [], streams: Streams = {}): Status {
    return this.machine.process(
      () => this.source(script, streams, args),
      environment(this.machine).set(ARGUMENTS, toLine(args)),
    );
  }

  source(script: string, streams: Streams = {}, args?: readonly string[]): Status {
    const { machine } = this;
    return machine.forEach([script], ([text = '']) => {
      if (!machine.texts.isOutput(text) && !isInAnotherLanguage(text))
        return machine.work.nest(() => this.script(text, parseShell(machine.work, text), streams));
      if (!args) return sourceUnseen(this, text);
      return runUnseenScript(this, text, args, streams);
    });
  }

  /** Bash runs what comes before a syntax error. The rest is doubted, in case the fault is the parser's. */
  script(text: string, { commands, errors }: ParsedScript, streams: Streams): Status {
    const [error] = errors ?? [];
    if (!error) return this.list(commands, streams);
    const sound = commands.filter((_, index) => (commands[index + 1]?.pos ?? Infinity) <= error.pos);
    this.list(sound, streams);
    return runUnseenScript(this, text.slice(sound.at(-1)?.end), [], streams);
  }

  command(words: readonly string[], streams: Streams = {}): Status {
    return this.machine.work.nest(() => this.line(toLine(words), streams));
  }

  private list(statements: readonly Statement[], streams: Streams): Status {
    let status: Status = true;
    for (const { command, background } of statements) {
      if (!this.machine.running) break;
      status = background ? this.machine.process(() => this.node(command, streams)) : this.node(command, streams);
    }
    return status;
  }

  private node(node: PipelineNode | AndOr | CompoundList, streams: Streams): Status {
    const { machine, words } = this;
    const run: Flow['run'] = (inner) => machine.work.nest(() => this.node(inner, streams));
    const flow = { machine, words, run };
    machine.work.spend(30);
    switch (node.type) {
      case 'Command':
        return this.simpleCommand(node, streams);
      case 'CompoundList':
        return this.list(node.commands, streams);
      case 'Pipeline':
        return this.pipeline(node, streams);
      case 'Redirected':
        return redirect(machine, words, node.redirects, streams, (to) => this.node(node.command, to));
      case 'BraceGroup':
        return run(node.body);
      case 'Subshell':
      case 'Coproc':
        return machine.process(() => run(node.body));
      case 'AndOr':
        return followAndOr(flow, node);
      case 'If':
        return followIf(flow, node);
      case 'Case':
        return followCase(flow, node);
      case 'For':
        return followFor(flow, node);
      case 'While':
        return followWhile(flow, node);
      case 'Select':
      case 'ArithmeticFor':
        return repeat(
          machine,
          () => undefined,
          () => run(node.body),
        );
      case 'TestCommand':
        return evaluate(machine, words, node.expression);
      case 'ArithmeticCommand':
        return this.command(['let', node.body]);
      case 'Function':
        machine.variables.set(functionKey(node.name.value), String(this.definitions.push(node) - 1));
        return true;
    }
  }

  private newPipe(): string {
    const path = `/pipe/${this.pipes++}`;
    writeFile(this.machine, path, '');
    return path;
  }

  private pipeline({ commands, prefixes }: Pipeline, streams: Streams): Status {
    const { machine } = this;
    let { input } = streams;
    const statuses = commands.map((command, index) => {
      if (commands.length === 1) return this.node(command, streams);
      const pipe = index < commands.length - 1 ? this.newPipe() : undefined;
      const status = machine.process(() => this.node(command, { input, output: pipe ?? streams.output }));
      input = pipe && machine.files.get(pipe);
      if (pipe) machine.files.delete(pipe);
      return status;
    });
    // Where they differ, it depends on `pipefail`.
    const status = agreed(statuses);
    return prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1 ? not(status) : status;
  }

  private simpleCommand({ name, prefix, args, redirects }: Command, streams: Streams): Status {
    const { machine, words } = this;
    const assignments = prefix.filter((item) => item.type === 'Assignment');
    if (!name) {
      for (const assignment of assignments) assign(machine, words, assignment);
      const mayFail = assignments.some(({ text }) => /\$\(|`/.test(text));
      return redirect(machine, words, redirects, streams, () => (mayFail ? undefined : true));
    }
    if (/^(export|local|declare|typeset|readonly)$/.test(name.text))
      return declare(machine, words, name.text, args, this.calls.at(-1)?.locals);

    const line = [name, ...args].map((word) => (word.type === 'Word' ? words.line(word) : UNKNOWN)).join(BREAK);
    return redirect(machine, words, redirects, streams, (to) => {
      const restore = remember(
        machine,
        assignments.flatMap((assignment) => keysOf(assignment.name)),
      );
      for (const assignment of assignments) {
        assign(machine, words, assignment);
        exportVariable(machine, assignment.name);
      }
      const status = this.line(line, to);
      restore();
      return status;
    });
  }

  /** The choices in a command's words are gone through one by one only where that can matter. */
  private line(line: string, streams: Streams): Status {
    const { machine } = this;
    const [name, ...args] = toFields(line);
    if (name === undefined) return true;
    const definition = machine.variables.get(functionKey(name));
    const printer = definition ? undefined : PRINTERS.get(posix.basename(name));
    if (printer && args[0] !== '-v') {
      if (streams.output)
        print(
          machine,
          streams,
          machine.texts.map(line, (it) => printer(toFields(it).slice(1), machine.work)),
        );
      return true;
    }
    const program = definition ? undefined : findProgram(machine, name);
    const matters = definition || program || !isLiteral(name) || line.includes('--kubelet-extra-args');
    if (matters && machine.texts.hasChoice(line))
      return machine.forEach([machine.texts.withinLimit(line)], ([variant = '']) => this.line(variant, streams));
    if (!definition) return withUnseenWrites(program ?? unknownProgram)(this, args, streams, name);
    return machine.forEach([definition], ([index]) => this.call(this.definitions[Number(index || -1)], args, streams));
  }

  private call(definition: Definition | undefined, args: string[], streams: Streams): Status {
    const { machine, calls } = this;
    // A function that calls itself, as one that retries does, shows all that it can do in two rounds.
    if (!definition || calls.filter((call) => call.definition === definition).length > 1) return undefined;
    const locals = [remember(machine, [ARGUMENTS])];
    calls.push({ definition, locals });
    setVariable(machine, ARGUMENTS, toLine(args));
    const status = machine.within('function', () => this.node(definition.body, streams));
    calls.pop();
    for (const restore of locals.reverse()) restore();
    return status;
  }
}
