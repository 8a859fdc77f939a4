/** The entries of `Map.groupBy`, without the values whose key is undefined. */
export function groupBy<T>(values: T[], getKey: (value: T) => string | undefined): [string, T[]][] {
  return [...Map.groupBy(values, getKey)].filter((entry): entry is [string, T[]] => entry[0] !== undefined);
}
