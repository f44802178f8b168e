// Calls between a process and its child, so that what one holds does not count as the other's memory.
import { chunks } from '../../../shared/basics/list.ts';

/** AWS gives a list in pages. As one message, it would be in memory three times over. */
const PAGE = 100;

/** Answers the calls of `remote` from these objects. */
export function serve(child, objects: Record<string, object>) {
  child.on('message', async ({ id, object, method, args }) => {
    if (!object) return;
    const result = await objects[object][method](...args);
    const kind = [Map, Array].find((type) => result instanceof type)?.name;
    if (kind) for (const page of chunks([...result], PAGE)) child.send({ id, page });
    child.send(kind ? { id, kind } : { id, result });
  });
}

let calls = 0;

/** Stands in for the parent's object of this name. Its methods are those of `shape`. */
export function remote(object: string, shape: object) {
  const call = (method: string, args: unknown[]) =>
    new Promise((resolve) => {
      const id = ++calls;
      const items = [];
      const onReply = (reply) => {
        if (reply.id !== id) return;
        if (reply.page) return items.push(...reply.page);
        process.off('message', onReply);
        if (reply.kind === 'Map') resolve(new Map(items));
        else resolve(reply.kind ? items : reply.result);
      };
      process.on('message', onReply).send({ id, object, method, args });
    });
  return Object.fromEntries(Object.keys(shape).map((method) => [method, (...args) => call(method, args)]));
}
