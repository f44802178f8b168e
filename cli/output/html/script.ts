/** The page is whole without this. It adds the filters, paging, and the buttons that copy. */
export const SCRIPT = `
const PAGE = 50;
const $ = (id) => document.getElementById(id);
const form = $('filters');
const groups = [...document.querySelectorAll('.group')].map((element) => ({
  element,
  findings: [...element.querySelectorAll('.finding')],
}));
let most = PAGE;

function isWanted({ dataset }, { state, rule }) {
  const states = state === 'open' ? ['high', 'medium', 'low'] : [state || dataset.state];
  return (state === 'new' ? 'new' in dataset : states.includes(dataset.state)) && (!rule || dataset.rule === rule);
}

function addCopyButton(block) {
  const button = Object.assign(document.createElement('button'), { type: 'button', textContent: 'Copy' });
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = 'Copied';
    } catch {
      getSelection().selectAllChildren(block);
      button.textContent = 'Selected: copy it yourself';
    }
  });
  button.addEventListener('blur', () => (button.textContent = 'Copy'));
  button.setAttribute('aria-live', 'polite');
  block.before(button);
}

function show() {
  const filter = Object.fromEntries(new FormData(form));
  const words = filter.search.toLowerCase().split(/\\s+/).filter(Boolean);
  const matching = groups.filter((group) => {
    const { element, findings } = group;
    const { account, cluster, state } = element.dataset;
    if ((filter.account && account !== filter.account) || (filter.cluster && cluster !== filter.cluster)) return false;
    if (filter.state === 'clear') return ['clear', 'unchecked'].includes(state) && !filter.rule && hasWords(group, words);
    if ((filter.state || filter.rule) && !findings.some((finding) => isWanted(finding, filter))) return false;
    return hasWords(group, words);
  });
  const shown = new Set(matching.slice(0, most));
  for (const group of groups) group.element.hidden = !shown.has(group);
  for (const group of shown) {
    for (const finding of group.findings) finding.hidden = filter.state !== 'clear' && !isWanted(finding, filter);
    for (const block of group.element.querySelectorAll('pre:first-child')) addCopyButton(block);
  }
  const figure = ({ length }) => length.toLocaleString('en-US');
  const first = shown.size < matching.length ? ' The first ' + shown.size + ' are shown.' : '';
  $('count').textContent = figure(matching) + ' of ' + figure(groups) + ' match.' + first;
  $('more').hidden = !first;
  return matching;
}

function hasWords(group, words) {
  if (words.length === 0) return true;
  group.text ??= [...group.element.querySelectorAll('h3, .place, .says')].map((it) => it.textContent).join(' ').toLowerCase();
  return words.every((word) => group.text.includes(word));
}

function showFromStart() {
  most = PAGE;
  show();
}

function filterBy(values) {
  for (const field of form.querySelectorAll('[name]')) field.value = values[field.name] ?? '';
  showFromStart();
}

form.addEventListener('input', showFromStart);
form.addEventListener('submit', (event) => event.preventDefault());
$('clear').addEventListener('click', () => filterBy({}));
$('more').addEventListener('click', () => {
  const next = most;
  most += 4 * PAGE;
  show()[next].element.focus();
});
for (const link of document.querySelectorAll('a[href="#groups"]')) {
  link.addEventListener('click', () => filterBy(link.dataset));
}
form.hidden = false;
show();
`;
