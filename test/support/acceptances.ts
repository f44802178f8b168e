const RULES = ['multi-az', 'ephemeral-storage', 'mixed-instances', 'zone-skew'];

/** `accept` entries as a large platform team would write them. Each names a group of its own. */
export function acceptances(length: number) {
  return Array.from({ length }, (_, index) => ({
    rule: RULES[index % RULES.length],
    clusters: [`prod-${index % 40}-*`],
    groups: [`team-${index}-workers-*`],
    reason: `Stateless "web" tier, so a lost zone costs under $${index} — Zoë agreed in https://tickets.example.com/PLAT-${4000 + index}`,
    until: '2099-03-31',
  }));
}
