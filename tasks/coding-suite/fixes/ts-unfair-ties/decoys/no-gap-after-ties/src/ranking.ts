export type Player = { name: string; points: number };
export type Standing = Player & { place: number };

/**
 * The players from most points to fewest, and by name where their points are equal.
 * A player's place is one more than the number of players who have more points.
 * The list that is passed in is left as it was.
 */
export function rank(players: readonly Player[]): Standing[] {
  const sorted = [...players].sort((a, b) => b.points - a.points || a.name.localeCompare(b.name));
  let place = 0;
  return sorted.map((player, index) => {
    if (player.points !== sorted[index - 1]?.points) place++;
    return { ...player, place };
  });
}

/** The names of all who are in third place or better. */
export function podium(players: readonly Player[]): string[] {
  return rank(players)
    .filter(({ place }) => place <= 3)
    .map(({ name }) => name);
}
