import { indexBy } from '../../../shared/basics/list.ts';
import type { WorkerGroup } from '../../../shared/model/worker-group.ts';
import { html, type Markup } from './markup.ts';

const ROW = 15;
/** A square and its gap, as the style's dashes draw them. */
const NODE = 11;
const MOST_SQUARES = 10;

/** A row for each zone: a square for each node, or bars to scale when there are too many. */
export function zonePicture({ region, asg }: WorkerGroup): Markup {
  const nodes = indexBy(
    asg.instances.filter(({ state }) => !/^(?:Terminat|Detach|Warmed)/.test(state)),
    ({ zone }) => zone,
  );
  const zones = [...new Set([...asg.zones, ...nodes.keys()])].sort().map((zone) => ({
    zone,
    label: zone.startsWith(region) ? zone.slice(region.lastIndexOf('-') + 1) : zone,
    amount: nodes.get(zone)?.length ?? 0,
  }));
  const fullest = Math.max(MOST_SQUARES, ...zones.map(({ amount }) => amount));
  // A Local Zone has a longer name.
  const left = 6 + 7 * Math.max(2, ...zones.map(({ label }) => label.length));
  const width = left + MOST_SQUARES * NODE + 34;
  const rows = zones.map(({ label, amount }, row) => {
    const [y, length] = [row * ROW + 8, Math.ceil((amount / fullest) * MOST_SQUARES * NODE - 0.001)];
    return html`<text y="${y + 4}">${label}</text><path d="M${left} ${y}h${length}"/><text x="${left + length + 4}" y="${y + 4}">${amount}</text>`;
  });
  const words = zones.map(({ zone, amount }) => `${amount} in ${zone}`).join(', ');
  return html`<svg class="${fullest > MOST_SQUARES ? 'bars' : 'squares'}" role="img" aria-label="Nodes: ${words}"
    width="${width}" height="${zones.length * ROW + 2}">${rows}</svg>`;
}
