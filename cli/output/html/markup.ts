import { printable } from '../../../shared/basics/text.ts';

/** HTML that is safe to write out. Everything else that goes into a page is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return printable(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Escapes each value, for an element's content or a quoted attribute. The template's own line breaks count as spaces. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((part, at) => part.replace(/\n\s*/g, ' ') + sourceOf(values[at])).join(''));
}

export function lines(texts: readonly string[]): Markup {
  return new Markup(texts.map(sourceOf).join('\n'));
}

export function figure(amount: number): string {
  return amount.toLocaleString('en-US');
}

export function counted(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function badge(kind: string, words = kind): Markup {
  return html`<span class="badge ${kind}">${words.charAt(0).toUpperCase() + words.slice(1)}</span>`;
}

/** A link to the list of groups, which the script narrows by the form's fields of these names. */
export function filterLink(
  filter: Partial<Record<'account' | 'cluster' | 'state' | 'rule' | 'search', string>>,
  content: Content,
  classes = '',
): Markup {
  const data = Object.entries(filter).map(([name, value]) => value && html` data-${name}="${value}"`);
  return html`<a href="#groups" class="${classes}"${data}>${content}</a>`;
}
