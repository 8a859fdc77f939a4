/** Gives each name as it was first written, so that "Billing" and "billing" are one group. */
export function firstSpellings(): (name: string) => string {
  const spellings = new Map<string, string>();
  return (name) => {
    const spelling = spellings.get(name.toLowerCase()) ?? name;
    spellings.set(name.toLowerCase(), spelling);
    return spelling;
  };
}
