export const EXIT = { finished: 0, foundFault: 1, badUsage: 2, incomplete: 3, interrupted: 130 } as const;
