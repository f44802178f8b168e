/** Flags that make Node end its standard error with the processor time that it used. */
export const PRINT_CPU = [
  '--import',
  `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.cpuUsage())))`,
];

export function cpuSecondsIn(stderr: string | Buffer) {
  const { user, system } = JSON.parse(String(stderr).trim().split('\n').at(-1));
  return (user + system) / 1e6;
}
