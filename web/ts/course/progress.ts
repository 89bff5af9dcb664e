// The lessons whose exercises are solved. Where storage is blocked, and in an embed, they last until the page is closed.

import type { Lesson } from "./lesson";

/** Another format gets another key. */
const COURSE_KEY = "stepdown.course.v1";
const OWN_LESSONS_KEY = "stepdown.own-lessons.v1";

const keyOf = (lesson: Lesson): string => (lesson.packed === undefined ? COURSE_KEY : OWN_LESSONS_KEY);

export class Progress {
  private readonly solvedHere = new Set<string>();

  constructor(private readonly isStored: boolean) {}

  isSolved(lesson: Lesson): boolean {
    return this.solvedHere.has(lesson.name) || this.stored(lesson).includes(lesson.name);
  }

  markSolved(lesson: Lesson): void {
    this.solvedHere.add(lesson.name);
    try {
      if (this.isStored) localStorage.setItem(keyOf(lesson), JSON.stringify([...new Set([...this.stored(lesson), lesson.name])]));
    } catch {
      // It is still in `solvedHere`.
    }
  }

  private stored(lesson: Lesson): string[] {
    try {
      return this.isStored ? [...(JSON.parse(localStorage.getItem(keyOf(lesson)) ?? "[]") as string[])] : [];
    } catch {
      return [];
    }
  }
}
