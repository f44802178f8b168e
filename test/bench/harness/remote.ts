// Calls between a process and its child, so that what one holds does not count as the other's memory.

/** Answers the calls of `remote` from these objects. */
export function serve(child, objects: Record<string, object>) {
  child.on('message', async ({ id, object, method, args }) => {
    if (object) child.send({ id, result: await objects[object][method](...args) });
  });
}

let calls = 0;

/** Stands in for the parent's object of this name. Its methods are those of `shape`. */
export function remote(object: string, shape: object) {
  const call = (method: string, args: unknown[]) =>
    new Promise((resolve) => {
      const id = ++calls;
      const onReply = (reply) => reply.id === id && process.off('message', onReply) && resolve(reply.result);
      process.on('message', onReply).send({ id, object, method, args });
    });
  return Object.fromEntries(Object.keys(shape).map((method) => [method, (...args) => call(method, args)]));
}
