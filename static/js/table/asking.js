// Whom a turn's scripts ask: the room at a live table, and the lesson in a lesson.

let listener = () => Promise.resolve({ lost: true });

export function answerWith(answerer) {
  listener = answerer;
}

/** Resolves to the reply, which may be `lost`. Its `error` is for the player to read. */
export function send(fields) {
  return listener(fields);
}
