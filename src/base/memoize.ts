/** Runs `compute` once per key. A rejected promise is forgotten, so that a passing fault is retried. */
export function memoize<Argument, Result>(
  compute: (argument: Argument) => Promise<Result>,
  keyOf: (argument: Argument) => unknown = (argument) => argument,
): (argument: Argument) => Promise<Result> {
  const results = new Map<unknown, Promise<Result>>();
  return (argument) => {
    const key = keyOf(argument);
    let result = results.get(key);
    if (!result) {
      result = compute(argument);
      results.set(key, result);
      result.catch(() => results.delete(key));
    }
    return result;
  };
}
