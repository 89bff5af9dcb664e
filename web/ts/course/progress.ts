// The lessons whose exercises are solved. Where storage is blocked, they last until the page is closed.

/** Another format gets another key. */
const KEY = "stepdown.course.v1";

const solvedHere = new Set<string>();

export function solved(): Set<string> {
  try {
    return new Set([...(JSON.parse(localStorage.getItem(KEY) ?? "[]") as string[]), ...solvedHere]);
  } catch {
    return solvedHere;
  }
}

export function markSolved(name: string): void {
  solvedHere.add(name);
  try {
    localStorage.setItem(KEY, JSON.stringify([...solved()]));
  } catch {
    // It is still in `solvedHere`.
  }
}
