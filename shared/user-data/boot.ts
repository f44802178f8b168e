import { EMPTY_CONFIG } from './combine.ts';
import { readBottlerocket } from './formats/bottlerocket.ts';
import { readCloudConfigs } from './formats/cloud-config.ts';
import { windowsScripts } from './formats/ec2launch.ts';
import { simplifyEksctl } from './formats/eksctl.ts';
import { followDefaultStarts } from './joining/default-starts.ts';
import { addNodeConfig } from './joining/nodeadm.ts';
import { ANYTHING, suspect } from './labels-and-taints.ts';
import { type Budget, UNTERMINATED, UnreadableUserData } from './limits.ts';
import { appendFile, findFiles, writeFile } from './machine/files.ts';
import type { Part } from './parts.ts';
import { followPowerShell } from './powershell/powershell.ts';
import { INSTANCE_STORE, noteMountFiles } from './programs/storage.ts';
import { isInAnotherLanguage, parseShell } from './shell/parse.ts';
import type { Shell } from './shell/shell.ts';
import { isLiteral } from './unknown.ts';
import { readYaml } from './yaml-documents.ts';

/** kops' nodes take their labels and taints from its state store, and kops writes the tags for them. */
const KOPS = /^NODEUP_URL\w*=/m;
const BOOT_SCRIPT = /^\/var\/lib\/cloud\/scripts\/per-(once|boot|instance)\/[^/]+$/;

/** A cron job, a start-up script, or a file whose place is known only at boot. */
function mayRunUnseen(path: string): boolean {
  return /^\/etc\/(cron|rc\.)/.test(path) || (!isLiteral(path) && !path.startsWith('/tmp/'));
}

function followScript(shell: Shell, text: string): void {
  const { machine, evidence } = shell;
  if (KOPS.test(text)) evidence.start(EMPTY_CONFIG);
  else if (isInAnotherLanguage(text)) shell.spawn(text);
  else {
    const script = parseShell(machine.work, text);
    const last = script.commands.at(-1)?.command;
    const isOpen = last?.type === 'Command' && last.redirects.some((it) => it.type === 'HereDoc' && !it.closing);
    if (isOpen || script.errors?.some(({ message }) => message.startsWith('unterminated')))
      throw new UnreadableUserData(UNTERMINATED);
    machine.process(() => shell.script(text, script, {}), new Map());
  }
}

function followWindows(shell: Shell, text: string): void {
  const { evidence } = shell;
  evidence.os = 'windows';
  for (const { type, content } of windowsScripts(text)) {
    if (type === 'powershell') followPowerShell(shell, content);
    else {
      evidence.runsUnseenCode = true;
      evidence.during('windows', () => evidence.note(suspect(shell.machine.work.on(content))));
    }
  }
}

/** Follows the parts in the order in which a node acts on them. */
export function boot(shell: Shell, parts: readonly Part[], budget: Budget): void {
  const { machine, evidence } = shell;
  const only = (format: Part['format']): Part[] => parts.filter((part) => part.format === format);

  for (const { text } of only('bottlerocket')) {
    evidence.os = 'bottlerocket';
    evidence.during('bottlerocket', () => evidence.start(readBottlerocket(text)));
  }
  for (const { text } of only('windows')) followWindows(shell, text);
  if (only('unread').length > 0) evidence.during('other', () => evidence.note(ANYTHING));
  for (const { text } of only('node-config')) {
    // A part that is not YAML is damage, which deserves a better reason than doubt.
    readYaml(text);
    addNodeConfig(shell, text);
  }

  const config = readCloudConfigs(only('cloud-config'), machine, budget);
  evidence.runsUnseenCode ||= config.delegates;
  if (config.mountsKubeletFolder) evidence.note(INSTANCE_STORE);
  for (const { text } of only('boothook')) followScript(shell, text.replace(/^\s*#cloud-boothook.*\n/i, ''));
  shell.spawn(config.bootcmd);
  for (const { path, text, append } of config.files) (append ? appendFile : writeFile)(machine, path, text);
  simplifyEksctl(machine);
  for (const path of findFiles(machine, (it) => BOOT_SCRIPT.test(it))) shell.command([path]);
  for (const { text } of only('script')) followScript(shell, text);
  shell.spawn(config.runcmd);

  noteMountFiles(shell);
  for (const path of findFiles(machine, mayRunUnseen))
    evidence.note(suspect(machine.texts.sources(machine.files.get(path) ?? '')));
  followDefaultStarts(shell);
}
